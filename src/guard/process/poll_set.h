#pragma once

#include <algorithm>
#include <array>

#include "base/check.h"
#include "base/poll.h"

namespace steadylight::guard {

/// `time` plus `span`, where Instant::max() stays "never".
constexpr Instant later_by(Instant time, Duration span) {
  return time == Instant::max() ? time : time + span;
}

/// What the parts of a process wait for, gathered for one sleep. Allocates nothing.
class PollSet {
 public:
  /// A negative fd is left out.
  void add(int fd) {
    if (fd < 0) return;
    SL_CHECK(count_ < fds_.size());
    fds_[count_++] = fd;
  }
  void wake_by(Instant time) { deadline_ = std::min(deadline_, time); }

  Result<> wait() {
    SL_TRY_ASSIGN(readable_, wait_for_any(std::span(fds_).first(count_), deadline_));
    return {};
  }

  bool is_readable(int fd) const {
    const auto place = std::find(fds_.begin(), fds_.begin() + count_, fd) - fds_.begin();
    return place < count_ && readable_[place];
  }

 private:
  std::array<int, kMaxPolledFds> fds_{};
  std::uint8_t count_ = 0;
  Instant deadline_ = Instant::max();
  std::bitset<kMaxPolledFds> readable_;
};

}  // namespace steadylight::guard
