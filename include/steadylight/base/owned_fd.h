#pragma once

#include <utility>

#include "steadylight/base/result.h"

namespace steadylight {

/// The one owner of a file descriptor.
class OwnedFd {
 public:
  OwnedFd() = default;
  /// Takes `fd`. A negative one makes an empty owner.
  explicit OwnedFd(int fd) : fd_(fd) {}
  OwnedFd(OwnedFd&& other) noexcept : fd_(other.release()) {}
  OwnedFd& operator=(OwnedFd&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~OwnedFd() { reset(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  [[nodiscard]] int release() { return std::exchange(fd_, -1); }
  void reset(int fd = -1);
  /// The copy is close-on-exec.
  Result<OwnedFd> duplicate() const;

 private:
  int fd_ = -1;
};

}  // namespace steadylight
