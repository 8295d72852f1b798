#pragma once

#include <algorithm>

#include "steadylight/base/clock.h"

namespace steadylight::app {

/// When the next pass is needed if nothing else happens.
struct UpdatePolicy {
  Instant due = Instant::max();

  /// For the next frame.
  static constexpr UpdatePolicy now() { return {Instant::min()}; }
  static constexpr UpdatePolicy at(Instant time) { return {time}; }
  static constexpr UpdatePolicy idle() { return {}; }

  /// The sooner of the two.
  constexpr UpdatePolicy operator|(UpdatePolicy other) const { return {std::min(due, other.due)}; }
  bool operator==(const UpdatePolicy&) const = default;
};

}  // namespace steadylight::app
