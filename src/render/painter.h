#pragma once

#include "displaylist/damage.h"
#include "render/tile_bins.h"

namespace steadylight::render {

/// What to draw.
struct Composition {
  const TileBins& bins;
  const displaylist::Damage& cells;
  std::uint32_t background = 0;
  /// Marks from this order on are left out.
  std::uint32_t end_order = ~0U;
};

/// The pixel work that staging needs of a renderer. The pictures that it returns have sides that
/// are rounded up to kFilterAlignment.
class Painter {
 public:
  virtual ~Painter() = default;

  /// Draws the whole grid, adds the group's shadows and blurs it.
  virtual Picture filtered(const Composition& content, const displaylist::Group& group,
                           const Transform& transform) = 0;
  /// Draws `area`, which is made of whole cells, and blurs it. Its border repeats.
  virtual Picture blurred(const Composition& backdrop, const PixelRect& area, float sigma) = 0;
};

}  // namespace steadylight::render
