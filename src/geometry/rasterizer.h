#pragma once

#include "geometry/instruction_set.h"
#include "geometry/mapped_polygon.h"
#include "geometry/raster/memory.h"

namespace steadylight {

/// Turns polygons into strips by exact area. Keeps its working memory between calls.
///
/// Signed areas add up within a pixel before the fill rule applies, so a pixel in which edges of
/// overlapping contours meet is an estimate, as in FreeType and Blend2D.
class Rasterizer {
 public:
  explicit Rasterizer(InstructionSet set);

  /// Appends the strips of `bands`, which must lie below all that `coverage` has. A band's strips
  /// depend only on the edges that cross it: areas are whole numbers, so no order matters.
  void fill(const Polygon& polygon, FillRule rule, const Transform& transform, CellGrid grid,
            BandRange bands, Coverage& coverage);

 private:
  void (*fill_window_)(const Polygon& polygon, FillRule rule, CellGrid grid, raster::Window window,
                       raster::Memory& memory, Coverage& coverage);
  PolygonMapper mapper_;
  raster::Memory memory_;
};

}  // namespace steadylight
