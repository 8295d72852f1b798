#include "steadylight/base/owned_fd.h"

#include <fcntl.h>
#include <unistd.h>

namespace steadylight {

void OwnedFd::reset(int fd) {
  if (const int old = std::exchange(fd_, fd); old >= 0) close(old);
}

Result<OwnedFd> OwnedFd::duplicate() const {
  OwnedFd copy(fcntl(fd_, F_DUPFD_CLOEXEC, 0));
  if (!copy) return fail_errno("cannot duplicate a file descriptor");
  return copy;
}

}  // namespace steadylight
