#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight::signals {

/// `text` without its byte order mark. Fails if the mark, or a zero byte, shows it is not UTF-8.
Result<std::string_view> without_bom(std::string_view text);

/// Removes the first line of `text` and its end (LF, CRLF or CR), and returns the line.
std::string_view take_line(std::string_view& text);

/// Reads a file, a pipe or a text line by line, in constant memory.
class Lines {
 public:
  static constexpr std::size_t kMaxLineBytes = 4096;

  /// Fails unless `path` is a regular file, which can be read again.
  static Result<Lines> open(const std::string& path);
  Lines(std::string name, OwnedFd fd);
  Lines(std::string name, std::string_view text);

  /// Goes back to the start of a text, or opens a file anew by its name. It does not allocate.
  Result<> rewind();

  /// The next line that is neither blank nor a `#` comment, trimmed; empty at the end. It is valid
  /// until the next call. Nothing more comes after a failure.
  Result<std::string_view> next();

  /// Whether next() can return without reading, which may block on a pipe.
  bool has_buffered_line() const;
  int number() const { return number_; }
  /// "name:line: `cause`", for the line last returned.
  Failure fault(std::string_view cause) const;

 private:
  Result<> fill();
  Result<std::optional<std::string_view>> next_raw();
  std::string_view unread() const {
    return std::string_view(buffer_).substr(begin_, end_ - begin_);
  }

  std::string name_;
  OwnedFd fd_;
  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  int number_ = 0;
  bool is_text_ = false;
};

}  // namespace steadylight::signals
