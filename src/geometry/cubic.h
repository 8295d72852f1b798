#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/primitives.h"

namespace steadylight {

struct Cubic {
  Point start;
  Point first;
  Point second;
  Point end;

  Point at(float t) const {
    const float u = 1 - t;
    return start + (first - start) * (3 * u * u * t) + (second - start) * (3 * u * t * t) +
           (end - start) * (t * t * t);
  }
  /// A third of the derivative.
  Point velocity(float t) const {
    const float u = 1 - t;
    return (first - start) * (u * u) + (second - first) * (2 * u * t) + (end - second) * (t * t);
  }
  /// How many equal steps of t keep the chords within `tolerance` (Wang's formula), if they may
  /// also stray by `further_error` divided by the square of the count.
  int steps(float tolerance, float further_error = 0) const {
    constexpr float kMostSteps = 512;
    const Point early = (start - first) + (second - first);
    const Point late = (first - second) + (end - second);
    const float error = 0.75F * std::sqrt(std::max(dot(early, early), dot(late, late)));
    const float count = std::ceil(std::sqrt((error + further_error) / tolerance));
    return count > 1 ? static_cast<int>(std::min(count, kMostSteps)) : 1;
  }
};

}  // namespace steadylight
