#include "geometry/rasterizer.h"

#include <algorithm>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/rasterizer.cpp"
#include <hwy/foreach_target.h>

#include "geometry/raster/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::raster::HWY_NAMESPACE {

void fill_window(const Polygon& polygon, FillRule rule, CellGrid grid, Window window,
                 Memory& memory, Coverage& coverage) {
  // A larger shape is done in parts, which bounds the working memory.
  constexpr int kMostTiles = 1024;
  const std::size_t most_pieces = std::max(4096U, 2 * polygon.contour_ends.back());
  const std::size_t pieces = count_pieces(polygon, window.bands, memory);
  if (pieces > most_pieces || window.tiles() > kMostTiles) {
    const auto [begin, end] = window.bands;
    const int middle = (begin + end) / 2;
    for (const BandRange half : {BandRange{begin, middle}, BandRange{middle, end}}) {
      window.bands = half;
      fill_window(polygon, rule, grid, window, memory, coverage);
    }
    return;
  }
  cut_pieces(polygon, window, pieces, memory);
  mark_cells(window, pieces, memory);
  const std::size_t cells = number_cells(window, grid, memory);
  add_areas(pieces, cells, memory);
  const std::size_t partial = rule == FillRule::NonZero
                                  ? sum_cells<FillRule::NonZero>(cells, memory)
                                  : sum_cells<FillRule::EvenOdd>(cells, memory);
  write_strips(window, grid, memory, coverage);
  coverage.alphas.insert(coverage.alphas.end(), memory.alphas.data(),
                         memory.alphas.data() + partial);
}

}  // namespace steadylight::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace steadylight {
namespace raster {
namespace {

auto fill_window_for(InstructionSet set) {
  return SL_FOR_SET(set, fill_window);
}

}  // namespace
}  // namespace raster

Rasterizer::Rasterizer(InstructionSet set) : fill_window_(raster::fill_window_for(set)) {}

void Rasterizer::fill(const Polygon& polygon, FillRule rule, const Transform& transform,
                      CellGrid grid, BandRange bands, Coverage& coverage) {
  using raster::kTileWidth;
  if (bands.intersected(bands_touched(polygon.bounds, transform, grid)).empty()) return;
  const Polygon& mapped = mapper_.map(polygon, transform, grid);
  if (mapped.bounds.empty()) return;
  bands = bands.intersected({static_cast<int>(mapped.bounds.top) / kCellHeight,
                             static_cast<int>(std::ceil(mapped.bounds.bottom / kCellHeight))});
  if (bands.empty()) return;
  // Rounding can move an edge by a column, and a piece also writes to the column after its last.
  const int first = std::max(static_cast<int>(mapped.bounds.left) - 1, 0) / kTileWidth;
  const int last = (static_cast<int>(mapped.bounds.right) + 1 + raster::kLeastColumns) / kTileWidth;
  fill_window_(mapped, rule, grid, {bands, first, last + 1 - first}, memory_, coverage);
}

}  // namespace steadylight
#endif
