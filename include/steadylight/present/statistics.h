#pragma once

#include <cstdint>

#include "steadylight/present/refresh_clock.h"

namespace steadylight::present {

/// Accepted presents count from 1.
using PresentId = std::int64_t;

struct Statistics {
  enum class Quality : std::uint8_t {
    Measured,
    /// The display gives no feedback, so the counts come from a timer.
    Estimated,
    /// A new sequence starts. Never compare its counts with earlier ones.
    Disjoint,
    /// A copy chain in a window has none.
    Unavailable,
  };
  Quality quality = Quality::Unavailable;
  /// The newest present of this sequence that reached the screen; 0 if none.
  PresentId present_count = 0;
  /// The refresh at which it first appeared.
  std::int64_t present_refresh = 0;
  /// The refresh at which the clock was last sampled, and its time.
  RefreshClock sync;
};

/// What became of one present. Plain data.
struct PresentReport {
  PresentId id = 0;
  /// It was replaced, or the display was not visible.
  bool dropped = false;
  bool estimated = false;
  /// When it first appeared, or was dropped.
  std::int64_t refresh = 0;
  Instant time;
};

}  // namespace steadylight::present
