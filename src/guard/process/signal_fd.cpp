#include "guard/process/signal_fd.h"

#include <sys/signalfd.h>
#include <unistd.h>

namespace steadylight::guard {

SignalFd::SignalFd(std::initializer_list<int> signals) {
  sigset_t set{};
  sigemptyset(&set);
  for (const int number : signals) sigaddset(&set, number);
  fd_.reset(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK));
  pthread_sigmask(SIG_BLOCK, fd_ ? &set : nullptr, &earlier_mask_);
}

SignalFd::~SignalFd() {
  drain();
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

void SignalFd::drain() const {
  for (signalfd_siginfo taken{}; read(fd(), &taken, sizeof taken) > 0;) {
  }
}

}  // namespace steadylight::guard
