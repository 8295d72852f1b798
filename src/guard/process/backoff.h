#pragma once

#include <algorithm>

#include "steadylight/base/clock.h"

namespace steadylight::guard {

/// How long to wait before a process is started again: not at all, unless it is in a crash loop.
class Backoff {
 public:
  /// An end that comes sooner than this after its first work is early.
  static constexpr Duration kEarly = std::chrono::milliseconds(100);

  Duration after_end(bool early) {
    constexpr int kFreeTries = 3;
    constexpr int kMostDoublings = 4;
    constexpr Duration kFirstDelay = std::chrono::milliseconds(125);
    early_ends_ = early ? std::min(early_ends_ + 1, kFreeTries + kMostDoublings + 1) : 0;
    return early_ends_ <= kFreeTries ? Duration()
                                     : kFirstDelay * (1 << (early_ends_ - kFreeTries - 1));
  }

 private:
  int early_ends_ = 0;
};

}  // namespace steadylight::guard
