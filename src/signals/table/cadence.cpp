#include "signals/table/cadence.h"

#include <algorithm>

namespace steadylight::signals {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLeastTimeout = 250ms;
constexpr Duration kUnknownTimeout = 3s;
constexpr Duration kLongestPeriod = 1h;
/// A signal's first arrivals may be a burst until they have gone on this long.
constexpr Duration kOpening = 500ms;
/// A faster rate is no longer a burst once it has lasted this long, and ten periods.
constexpr Duration kLongestBurst = 60s;

bool alike(Duration a, Duration b) {
  return std::max(a, b) - std::min(a, b) <= std::min(a, b) / 2;
}

}  // namespace

Duration timeout_for(Duration period) {
  return std::max(kLeastTimeout, 3 * period);
}

void Cadence::adopt(Duration period, Instant now) {
  period_ = std::min(period, kLongestPeriod);
  period_seen_ = now;
}

void Cadence::observe(Instant arrival) {
  if (!first_) first_ = last_ = arrival;
  const Duration gap = arrival - last_;
  if (gap <= Duration(0)) return;

  // One long gap is a dropout. Two alike, with no more than a short burst between, are a period.
  const bool follows_recent = last_ - recent_gap_end_ <= kOpening;
  if (follows_recent && alike(gap, recent_gap_) && std::min(gap, recent_gap_) > period_) {
    adopt(std::min(gap, recent_gap_), arrival);
  } else if (last_ - *first_ < kOpening) {
    if (gap > kUnknownTimeout) first_ = arrival;
    if (gap <= kUnknownTimeout && gap > period_) adopt(gap, arrival);
  }
  if (!follows_recent || gap >= recent_gap_) {
    recent_gap_ = gap;
    recent_gap_end_ = arrival;
  }

  if (gap >= period_ / 2) period_seen_ = arrival;
  if (arrival - period_seen_ > std::max(kLongestBurst, 10 * period_)) adopt(recent_gap_, arrival);
  last_ = arrival;
}

Duration Cadence::timeout() const {
  if (first_ && last_ - *first_ >= kOpening) return timeout_for(period_);
  return std::max(kUnknownTimeout, timeout_for(period_));
}

}  // namespace steadylight::signals
