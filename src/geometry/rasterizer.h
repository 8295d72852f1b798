#pragma once

#include <vector>

#include "geometry/edge_list.h"

namespace steadylight {

/// Turns polygons into strips by exact area. Keeps its working memory between calls.
///
/// Signed areas add up within a pixel before the fill rule applies, so a pixel in which edges of
/// overlapping contours meet is an estimate, as in FreeType and Blend2D.
class Rasterizer {
 public:
  /// Appends the strips of `bands`, which must lie below all that `coverage` has. A band's strips
  /// depend only on the edges that cross it, never on the other bands asked for.
  void fill(const Polygon& polygon, FillRule rule, const Transform& transform, CellGrid grid,
            BandRange bands, Coverage& coverage);

 private:
  /// The change in alpha from the pixel on the left, for each row of a band.
  struct alignas(16) Column {
    std::array<float, kCellHeight> rows{};
  };

  void sort_edges_by_band(int& first_band, int& end_band);
  void accumulate(int band, int& first_column, int& last_column);
  template <FillRule Rule>
  void sweep(int band, int first_tile, int last_tile, CellGrid grid, Coverage& coverage);

  EdgeList list_;
  std::vector<Edge> sorted_;
  std::vector<std::uint32_t> band_ends_;
  /// The edges of sorted_ that the current band crosses.
  std::size_t active_begin_ = 0;
  std::size_t active_end_ = 0;
  /// One band. Both are all zero between bands.
  std::vector<Column> columns_;
  std::vector<CellMask> touched_;
};

}  // namespace steadylight
