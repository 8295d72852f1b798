#pragma once

#include <vector>

#include "geometry/mapped_polygon.h"

namespace steadylight {

/// Turns polygons into strips by exact area. Keeps its working memory between calls.
///
/// Signed areas add up within a pixel before the fill rule applies, so a pixel in which edges of
/// overlapping contours meet is an estimate, as in FreeType and Blend2D.
class Rasterizer {
 public:
  /// Appends the strips of `bands`, which must lie below all that `coverage` has. A band's strips
  /// depend only on the edges that cross it: areas are whole numbers, so no order matters.
  void fill(const Polygon& polygon, FillRule rule, const Transform& transform, CellGrid grid,
            BandRange bands, Coverage& coverage);

  /// The change in covered area from the pixel on the left, for each row of a band.
  struct alignas(16) Column {
    std::array<std::int32_t, kCellHeight> rows{};
  };

 private:
  /// A run of edges, which a slab that it does not reach passes over at once.
  struct Chain {
    const Point* first = nullptr;
    const Point* last = nullptr;
    float top = 0;
    float bottom = 0;
  };

  void make_chains(const Polygon& polygon, bool short_ones);

  PolygonMapper mapper_;
  std::vector<Chain> chains_;
  /// A slab of bands. Both are all zero between slabs.
  std::vector<Column> columns_;
  std::vector<CellMask> touched_;
  StripBuffer strips_;
};

}  // namespace steadylight
