#pragma once

#include <ctime>

#include "steadylight/base/clock.h"

namespace steadylight {

constexpr timespec to_timespec(Duration span) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(span);
  return {seconds.count(), (span - seconds).count()};
}

constexpr Duration to_duration(const timespec& span) {
  return std::chrono::seconds(span.tv_sec) + Duration(span.tv_nsec);
}

}  // namespace steadylight
