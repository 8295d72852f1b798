#pragma once

#include <chrono>

namespace steadylight {

using Duration = std::chrono::nanoseconds;
/// A time on CLOCK_MONOTONIC, or on a virtual clock that starts at zero.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline Instant monotonic_now() {
  return std::chrono::steady_clock::now();
}

constexpr double to_seconds(Duration span) {
  return std::chrono::duration<double>(span).count();
}

constexpr Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace steadylight
