#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/blend_mode.h"
#include "geometry/coverage.h"
#include "geometry/instruction_set.h"
#include "render/filter_shape.h"
#include "render/shader.h"

namespace steadylight::render {

/// The Argb8888 pixels of a cell, row by row. Kernels take an array of these and a mask of the
/// cells to work on, so their loops suit vectors of any width.
struct CellPixels {
  std::array<std::uint32_t, kCellPixels> pixel;
};

/// A tile's top left pixel.
struct TileOrigin {
  int x = 0;
  int y = 0;
};

/// Cells of a tile on which nothing more is drawn. A kernel may write those straight to the target,
/// where they lie whole and as Argb8888.
struct Through {
  CellMask cells = 0;
  /// The tile's top left pixel.
  std::byte* corner = nullptr;
  std::size_t stride = 0;
};

/// Pixels to be blended: those of `cells`, or where that is null, `color`.
struct BlendSource {
  const CellPixels* cells = nullptr;
  std::uint32_t color = 0;
  /// Mix by coverage alone, rather than lay the source over by its alpha.
  bool replaces = false;
};

/// A channel while it is being blurred.
using FineLevel = std::int16_t;
/// What a line of these holds of each pixel.
enum class BlurPlane : std::uint8_t { Alpha, RedBlue, AlphaGreen };
inline constexpr int kLineSlack = 128;

/// The pixels that the alphas 0 and 255 stand for.
struct Tint {
  std::uint32_t clear = 0;
  std::uint32_t opaque = 0;
};

/// The pixel loops for one instruction set. All sets give the same bytes.
struct Kernels {
  void (*fill)(std::uint32_t color, CellMask cells, CellPixels* tile);
  void (*fill_through)(std::uint32_t color, const Through& through);
  /// Returns the cells that it wrote through, and not to the tile.
  CellMask (*shade_gradient)(const Shader& shader, TileOrigin origin, CellMask cells,
                             CellPixels* tile, const Through& through);
  /// These two write all of `through`, which only an opaque paint may have.
  void (*shade_image)(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile,
                      const Through& through);
  void (*shade_video)(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile,
                      const Through& through);
  /// Blends `cells` as far as they are covered.
  void (*blend)(const BlendSource& source, const TileCover& cover, CellMask cells,
                CellPixels* tile);
  void (*blend_layer)(const CellPixels* layer, float opacity, BlendMode mode, CellMask cells,
                      CellPixels* tile);
  /// Scales the tile by the mask's alpha, or by its luminance.
  void (*apply_mask)(const CellPixels* mask, bool luminance, CellMask cells, CellPixels* tile);
  /// Writes the cells' pixels that lie within the target. `origin` is in the target's pixels.
  void (*store)(const CellPixels* tile, CellMask cells, TileOrigin origin, const PixelView& target);

  // The steps of a blur. They may read and write up to kLineSlack elements past their lines.

  /// Averages the squares of `reduction` rows. `width` is a multiple of 16, and `to` has room for
  /// twice as many levels.
  void (*reduce_rows)(const std::uint32_t* rows, int width, int reduction, BlurPlane plane,
                      FineLevel* to);
  /// Adds up an odd number of lines. `weights` go from the middle one outwards, with 32768 for 1.
  void (*convolve)(const FineLevel* const* lines, std::span<const std::int16_t> weights, int count,
                   FineLevel* to);
  void (*pack_levels)(const FineLevel* red_blues, const FineLevel* alpha_greens, int width,
                      std::uint32_t* to);
  void (*tint_levels)(const FineLevel* alphas, Tint tint, int width, std::uint32_t* to);
};

const Kernels& kernels_for(InstructionSet set);

}  // namespace steadylight::render
