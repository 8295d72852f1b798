#pragma once

#include <csignal>
#include <initializer_list>

#include "steadylight/base/owned_fd.h"

namespace steadylight::guard {

/// While it lives, the given signals make fd() readable and do nothing else. A forked child's copy
/// tells of that child's signals.
class SignalFd {
 public:
  SignalFd(std::initializer_list<int> signals);
  SignalFd(const SignalFd&) = delete;
  SignalFd& operator=(const SignalFd&) = delete;
  ~SignalFd();

  int fd() const { return fd_.get(); }
  /// Forgets the signals that have come.
  void drain() const;

 private:
  sigset_t earlier_mask_{};
  OwnedFd fd_;
};

}  // namespace steadylight::guard
