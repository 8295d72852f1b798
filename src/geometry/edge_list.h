#pragma once

#include <cstdint>
#include <vector>

#include "geometry/coverage.h"
#include "geometry/polygon.h"

namespace steadylight {

/// An edge in pixels that is not level. It lies within the picture.
struct Edge {
  Point top;
  Point bottom;
  float slope = 0;  ///< The change of x per row.
  /// What it adds to the alphas on its right: 255 if it runs down, and -255 if up.
  float weight = 0;
};

/// The edges of a mapped polygon, cut to a picture. An edge left or right of the picture moves
/// onto its border, so that the winding inside stays the same.
class EdgeList {
 public:
  /// Keeps the edges that touch `bands`, in the polygon's order.
  void assign(const Polygon& polygon, const Transform& transform, CellGrid grid, BandRange bands);

  const std::vector<Edge>& edges() const { return edges_; }

 private:
  void map_in_front_of_eye(std::span<const Point> contour, const Transform& transform);
  void add_clipped(Point from, Point to);
  void add(Point from, Point to);

  std::vector<Edge> edges_;
  std::vector<Point> mapped_;
  Size picture_;
  float top_ = 0;
  float bottom_ = 0;
};

/// The bands of `grid` that `bounds`, mapped, can touch. Empty if it lies beside the picture.
BandRange bands_touched(const Rect& bounds, const Transform& transform, CellGrid grid);

/// Holds all of `bounds`, mapped, even where perspective takes part of it behind the eye.
Rect mapped_extent(const Rect& bounds, const Transform& transform);

}  // namespace steadylight
