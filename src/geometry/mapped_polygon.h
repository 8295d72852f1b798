#pragma once

#include <cstdint>
#include <vector>

#include "geometry/coverage.h"
#include "geometry/polygon.h"

namespace steadylight {

/// Takes polygons to a picture's pixels. Keeps its working memory between calls.
class PolygonMapper {
 public:
  /// This many points can be read past the end of the result's last contour.
  static constexpr std::size_t kPadding = 8;

  /// The result lies within the picture, and lasts until the next call. What was outside has moved
  /// onto the border, so the winding inside is the same. An edge's new points depend on it alone.
  const Polygon& map(const Polygon& polygon, const Transform& transform, CellGrid grid);

 private:
  bool map_affine(const Polygon& polygon, const Transform& transform);
  void map_in_front_of_eye(const Polygon& polygon, const Transform& transform);
  void add_clamped(Point from, Point to);

  Size picture_;
  Polygon mapped_;
  Polygon clamped_;
};

/// The bands of `grid` that `bounds`, mapped, can touch. Empty if it lies beside the picture.
BandRange bands_touched(const Rect& bounds, const Transform& transform, CellGrid grid);

/// Holds all of `bounds`, mapped, even where perspective takes part of it behind the eye.
Rect mapped_extent(const Rect& bounds, const Transform& transform);

}  // namespace steadylight
