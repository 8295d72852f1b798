#pragma once

#include <cmath>

#include "base/rect_math.h"
#include "geometry/coverage.h"
#include "geometry/primitives.h"
#include "render/filter_shape.h"

namespace steadylight::render {

/// `step` is a power of two.
constexpr int round_up(int value, int step) {
  return (value + step - 1) & -step;
}

constexpr PixelRect grown(const PixelRect& rect, int by) {
  return {rect.left - by, rect.top - by, rect.right + by, rect.bottom + by};
}

/// Grows `rect` to the borders of cells.
constexpr PixelRect whole_cells(const PixelRect& rect) {
  return {rect.left & -kCellWidth, rect.top & -kCellHeight, round_up(rect.right, kCellWidth),
          round_up(rect.bottom, kCellHeight)};
}

/// Grows `rect` to the right and down.
constexpr PixelRect aligned_for_filter(const PixelRect& rect) {
  return {rect.left, rect.top, rect.left + round_up(rect.width(), kFilterAlignment),
          rect.top + round_up(rect.height(), kFilterAlignment)};
}

constexpr PixelRect pixels_of(CellGrid grid) {
  return {0, 0, grid.width(), grid.height()};
}

/// `rect` must be empty, or fit an int.
inline PixelRect pixels_touched(const Rect& rect) {
  if (rect.empty()) return {};
  return {static_cast<int>(std::floor(rect.left)), static_cast<int>(std::floor(rect.top)),
          static_cast<int>(std::ceil(rect.right)), static_cast<int>(std::ceil(rect.bottom))};
}

constexpr Rect area_of(const PixelRect& rect) {
  return {static_cast<float>(rect.left), static_cast<float>(rect.top),
          static_cast<float>(rect.right), static_cast<float>(rect.bottom)};
}

}  // namespace steadylight::render
