#pragma once

#include <vector>

#include "geometry/edge_pieces.h"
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
  struct Tile {
    /// The cells that edges touch. Only they have columns, one after the other.
    CellMask touched = 0;
    std::size_t first_cell = 0;
  };
  /// What summing finds in a tile's touched cells.
  struct Findings {
    CellMask not_summed = 0;
    CellMask in_picture = 0;
    CellMask partial = 0;
    CellMask solid = 0;
    /// The cells whose right border is inside the shape.
    CellMask open = 0;
  };

  void fill_window(const Polygon& mapped, FillRule rule, CellGrid grid, TileWindow window,
                   Coverage& coverage);
  void mark_cells(const TileWindow& window);
  std::size_t number_cells(const TileWindow& window, CellGrid grid);
  void add_areas();
  template <FillRule Rule>
  std::size_t sum_cells(std::size_t count);
  void write_strips(const TileWindow& window, CellGrid grid, Coverage& coverage);

  PolygonMapper mapper_;
  EdgePieces pieces_;
  std::vector<Tile> tiles_;
  /// Of the tiles that have touched cells.
  std::vector<Findings> findings_;
  /// All zero between calls.
  std::vector<Column> columns_;
  std::vector<CellAlphas> alphas_;
  std::vector<Strip> strips_;
};

}  // namespace steadylight
