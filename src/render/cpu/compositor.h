#pragma once

#include <memory>
#include <vector>

#include "render/cpu/kernels.h"
#include "render/visible_steps.h"

namespace steadylight::render {

/// Draws tiles in a buffer that stays in cache, and writes each pixel to the target once. It skips
/// the cells that opaque paint hides. For one thread.
class Compositor {
 public:
  explicit Compositor(const Kernels& kernels) : kernels_(kernels) {}

  /// `corner` is the pixel that goes to the target's top left. It is a cell's corner.
  void draw(const Composition& composition, BandRange bands, const PixelView& target,
            TileOrigin corner = {});

 private:
  struct alignas(64) Tile {
    std::array<CellPixels, kTileCells> cells;
    /// Of the layer that is drawn here.
    std::vector<Step> steps;
  };

  void draw_tile(const Composition& composition, int index, const PixelView& target,
                 TileOrigin in_target);
  CellMask fill_through(std::uint32_t color, CellMask cells);
  void shade(const Shader& shader, CellMask cells, CellMask alone, CellPixels* tile);
  void run(std::span<const Step> steps, const Layer* layer, std::size_t depth);
  CellMask start_layer(const LayerSteps& steps, std::size_t depth);
  void run_layer(const LayerSteps& steps, std::size_t depth);
  void paint(const Step& step, std::size_t depth);
  /// Painting at one depth uses the next buffer too.
  void make_buffers(std::size_t count);
  CellPixels* buffer(std::size_t depth) { return buffers_[depth]->cells.data(); }

  const Kernels& kernels_;
  TileOrigin origin_;
  /// Of the tile at hand: the cells that could go straight to the target, and those that have.
  Through through_;
  CellMask written_ = 0;
  std::vector<int> damaged_;
  VisibleSteps visible_;
  std::vector<std::unique_ptr<Tile>> buffers_;
};

}  // namespace steadylight::render
