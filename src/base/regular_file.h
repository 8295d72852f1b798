#pragma once

#include <cstddef>
#include <string>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

namespace steadylight {

struct RegularFile {
  OwnedFd fd;
  std::size_t size = 0;
};

/// For reading. Fails, naming `path`, if it is missing or no regular file. A pipe does not block
/// it.
Result<RegularFile> open_regular_file(const std::string& path);

}  // namespace steadylight
