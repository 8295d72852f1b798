#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "steadylight/base/result.h"

namespace steadylight {

/// A regular file, mapped read-only. Copies share the mapping.
class MappedFile {
 public:
  /// Fails, naming `path`, if it is missing, is no regular file or has over `max_bytes`.
  static Result<MappedFile> open(const std::string& path, std::size_t max_bytes);

  std::string_view bytes() const { return {data_.get(), size_}; }

 private:
  std::shared_ptr<const char> data_;
  std::size_t size_ = 0;
};

/// The content of a file or pipe. Fails, naming `path`, past `max_bytes`.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

/// Creates or replaces the file. Not atomic.
Result<> write_file(const std::string& path, std::string_view bytes);

}  // namespace steadylight
