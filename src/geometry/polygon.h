#pragma once

#include <cstdint>
#include <vector>

#include "geometry/path.h"

namespace steadylight {

/// Closed contours of straight edges. The last point of each contour repeats its first.
struct Polygon {
  std::vector<Point> points;
  /// One past each contour's last point.
  std::vector<std::uint32_t> contour_ends;
  Rect bounds = Rect::none();

  /// Closes the contour made of the points added since the last one. Drops it if it has no area.
  void end_contour();
  /// Keeps the memory.
  void clear();
};

/// Appends the path's contours, with no edge further than `tolerance` from its curve.
void flatten(const Path& path, float tolerance, Polygon& polygon);

/// Holds every edge that is in only one of the two. Rect::none() if they are equal.
Rect bounds_of_difference(const Polygon& before, const Polygon& after);

/// The tolerance, in a shape's own units, for drawing it at `scale`. It changes in steps, so that
/// a polygon can be kept while its shape zooms, and yet depends on nothing but the scale.
float tolerance_for(float scale);

}  // namespace steadylight
