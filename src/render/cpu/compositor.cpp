#include "render/cpu/compositor.h"

#include <algorithm>

namespace steadylight::render {

void Compositor::draw(const Composition& composition, BandRange bands, const PixelView& target,
                      TileOrigin corner) {
  const int across = composition.cells.grid().tiles_across();
  make_buffers(2);
  CellPixels* const tile = buffer(0);
  for (int band = bands.begin; band < bands.end; ++band) {
    for (int column = 0; column < across; ++column) {
      const int index = band * across + column;
      const CellMask wanted = composition.cells.tile(index);
      if (wanted == 0) continue;
      origin_ = {column * kTileCells * kCellWidth, band * kCellHeight};
      const CellMask bare = visible_.find(composition, index, wanted);
      if (bare != 0) kernels_.fill(composition.background, bare, tile);
      run(visible_.steps(), nullptr, 0);
      kernels_.store(tile, wanted, {origin_.x - corner.x, origin_.y - corner.y}, target);
    }
  }
}

/// Draws steps of `layer`, and of the layers in it, into the buffer at `depth`.
void Compositor::run(std::span<const Step> steps, const Layer* layer, std::size_t depth) {
  while (!steps.empty()) {
    std::size_t count = 1;
    if (steps[0].mark->layer == layer) {
      paint(steps[0], depth);
    } else {
      const LayerSteps inner(steps, layer);
      if (inner.cells != 0) run_layer(inner, depth);
      count = inner.count;
    }
    steps = steps.subspan(count);
  }
}

void Compositor::run_layer(const LayerSteps& steps, std::size_t depth) {
  const Layer& layer = *steps.layer;
  const CellMask cells = steps.cells;
  make_buffers(depth + 4);
  CellPixels* const content = buffer(depth + 1);
  kernels_.fill(0, cells, content);
  run(steps.content, &layer, depth + 1);
  if (layer.mask != displaylist::MaskMode::None) {
    CellPixels* const mask = buffer(depth + 2);
    kernels_.fill(0, cells, mask);
    run(steps.mask, &layer, depth + 2);
    kernels_.apply_mask(mask, layer.mask == displaylist::MaskMode::Luminance, cells, content);
  }
  kernels_.blend_layer(content, layer.opacity, layer.blend, cells, buffer(depth));
}

inline void Compositor::paint(const Step& step, std::size_t depth) {
  const Shader& shader = step.mark->shader;
  CellPixels* const tile = buffer(depth);
  BlendSource source{nullptr, shader.color, shader.replaces};
  CellMask blended = step.cells;
  if (shader.kind != Shader::Kind::Color) {
    const auto shade = shader.kind == Shader::Kind::Gradient ? kernels_.shade_gradient
                       : shader.kind == Shader::Kind::Image  ? kernels_.shade_image
                                                             : kernels_.shade_video;
    if (const CellMask direct = step.cells & step.strip->solid; shader.replaces && direct != 0) {
      shade(shader, origin_, direct, tile);
      blended ^= direct;
    }
    if (blended == 0) return;
    CellPixels* const shaded = buffer(depth + 1);
    shade(shader, origin_, blended, shaded);
    source.cells = shaded;
  }
  kernels_.blend(source, *step.strip, step.mark->coverage->alphas.data(), blended, tile);
}

void Compositor::make_buffers(std::size_t count) {
  while (buffers_.size() < count) buffers_.push_back(std::make_unique<Tile>());
}

}  // namespace steadylight::render
