#pragma once

#include <memory>
#include <vector>

#include "displaylist/damage.h"
#include "render/cpu/kernels.h"
#include "render/cpu/tile_bins.h"

namespace steadylight::render {

/// What to draw, and where to.
struct Composition {
  const TileBins& bins;
  const displaylist::Damage& cells;
  std::uint32_t background = 0;
  /// Marks from this order on are left out.
  std::uint32_t end_order = ~0U;
  PixelView target;
  /// The pixel that goes to the target's top left. A cell's corner.
  TileOrigin target_origin;
};

/// Draws tiles in a buffer that stays in cache, and writes each pixel to the target once. It skips
/// the cells that opaque paint hides. For one thread.
class Compositor {
 public:
  explicit Compositor(const Kernels& kernels) : kernels_(kernels) {}

  void draw(const Composition& composition, BandRange bands);

 private:
  struct alignas(64) Tile {
    std::array<CellPixels, kTileCells> cells;
  };
  struct Step {
    const Mark* mark;
    const Strip* strip;
    CellMask cells;
  };

  CellMask find_visible_steps(std::span<const TileBins::Entry> entries, std::uint32_t end_order,
                              CellMask wanted);
  void run(std::span<const Step> steps, const Layer* layer, std::size_t depth);
  void run_layer(std::span<const Step> steps, const Layer& layer, std::size_t depth);
  void paint(const Step& step, std::size_t depth);
  CellPixels* buffer(std::size_t depth);

  const Kernels& kernels_;
  TileOrigin origin_;
  std::vector<Step> step_room_;
  std::span<const Step> steps_;
  std::vector<std::unique_ptr<Tile>> buffers_;
};

}  // namespace steadylight::render
