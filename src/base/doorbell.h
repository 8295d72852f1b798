#pragma once

#include <sys/eventfd.h>

#include "steadylight/base/owned_fd.h"

namespace steadylight {

/// Wakes a thread, or a related process, that polls.
class Doorbell {
 public:
  /// Readable from ring() until answer(). Negative if the process is out of fds.
  int fd() const { return fd_.get(); }
  void ring() const { eventfd_write(fd(), 1); }
  void answer() const {
    eventfd_t rings = 0;
    eventfd_read(fd(), &rings);
  }

 private:
  OwnedFd fd_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

}  // namespace steadylight
