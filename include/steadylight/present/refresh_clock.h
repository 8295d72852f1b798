#pragma once

#include <cstdint>

#include "steadylight/base/clock.h"

namespace steadylight::present {

/// An exact number of refreshes or frames a second. Both parts are from 1 to 2^40.
struct Rate {
  std::int64_t count = 60;
  std::int64_t seconds = 1;

  double hertz() const { return static_cast<double>(count) / static_cast<double>(seconds); }
  /// How long `ticks` of them last, to the nearest nanosecond.
  Duration span(std::int64_t ticks) const;
  /// The whole number of them that is nearest to `time`.
  std::int64_t ticks(Duration time) const;
  bool operator==(const Rate&) const = default;
};

/// One refresh and its time, from which the times of the others follow. Plain data, so it can be
/// sent to the process that draws.
struct RefreshClock {
  std::int64_t refresh = 0;
  Instant time;
  Rate rate;

  Duration period() const { return rate.span(1); }
  Instant time_of(std::int64_t other) const { return time + rate.span(other - refresh); }
  /// The first refresh that is due later than `moment`.
  std::int64_t first_after(Instant moment) const;
};

}  // namespace steadylight::present
