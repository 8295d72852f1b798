#include "steadylight/present/refresh_clock.h"

namespace steadylight::present {
namespace {

constexpr __int128 kNanosecondsPerSecond = 1'000'000'000;

std::int64_t rounded_quotient(__int128 dividend, __int128 divisor) {
  return static_cast<std::int64_t>((dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor);
}

}  // namespace

Duration Rate::span(std::int64_t ticks) const {
  return Duration(rounded_quotient(kNanosecondsPerSecond * seconds * ticks, count));
}

std::int64_t Rate::ticks(Duration time) const {
  return rounded_quotient(static_cast<__int128>(time.count()) * count,
                          kNanosecondsPerSecond * seconds);
}

std::int64_t RefreshClock::first_after(Instant moment) const {
  const std::int64_t nearest = refresh + rate.ticks(moment - time);
  return time_of(nearest) > moment ? nearest : nearest + 1;
}

}  // namespace steadylight::present
