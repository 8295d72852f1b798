#include "base/regular_file.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace steadylight {

Result<RegularFile> open_regular_file(const std::string& path) {
  OwnedFd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!fd || fstat(fd.get(), &status) != 0) return fail_errno(path);
  if (!S_ISREG(status.st_mode)) return fail("{}: not a regular file", path);
  return RegularFile{std::move(fd), static_cast<std::size_t>(status.st_size)};
}

}  // namespace steadylight
