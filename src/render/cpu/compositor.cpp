#include "render/cpu/compositor.h"

#include <algorithm>

namespace steadylight::render {

void Compositor::draw(const Composition& composition, BandRange bands) {
  const int across = composition.cells.grid().tiles_across();
  CellPixels* const tile = buffer(0);
  for (int band = bands.begin; band < bands.end; ++band) {
    for (int column = 0; column < across; ++column) {
      const int index = band * across + column;
      const CellMask wanted = composition.cells.tile(index);
      if (wanted == 0) continue;
      origin_ = {column * kTileCells * kCellWidth, band * kCellHeight};
      const CellMask bare =
          find_visible_steps(composition.bins.tile(index), composition.end_order, wanted);
      if (bare != 0) kernels_.fill(composition.background, bare, tile);
      run(steps_, nullptr, 0);
      const TileOrigin shift = composition.target_origin;
      kernels_.store(tile, wanted, {origin_.x - shift.x, origin_.y - shift.y}, composition.target);
    }
  }
}

/// Goes from front to back. Returns the cells that nothing hides.
CellMask Compositor::find_visible_steps(std::span<const TileBins::Entry> entries,
                                        std::uint32_t end_order, CellMask wanted) {
  if (step_room_.size() < entries.size()) step_room_.resize(entries.size() * 2);
  Step* const end = step_room_.data() + step_room_.size();
  Step* first = end;
  for (auto entry = entries.rbegin(); entry != entries.rend() && wanted != 0; ++entry) {
    const CellMask cells = entry->strip->cells() & wanted;
    if (cells == 0 || entry->order >= end_order) continue;
    const Mark& mark = *entry->mark;
    *--first = {&mark, entry->strip, cells};
    if (mark.shader.replaces && mark.layer == nullptr) wanted &= ~entry->strip->solid;
  }
  steps_ = {first, end};
  return wanted;
}

/// Draws steps of `layer`, and of the layers in it, into the buffer at `depth`.
void Compositor::run(std::span<const Step> steps, const Layer* layer, std::size_t depth) {
  while (!steps.empty()) {
    std::size_t count = 1;
    if (const Layer* inner = steps[0].mark->layer; inner == layer) {
      paint(steps[0], depth);
    } else {
      while (inner->outer != layer) inner = inner->outer;
      while (count < steps.size() && steps[count].mark->order < inner->end) ++count;
      run_layer(steps.first(count), *inner, depth);
    }
    steps = steps.subspan(count);
  }
}

void Compositor::run_layer(std::span<const Step> steps, const Layer& layer, std::size_t depth) {
  std::size_t mask_steps = 0;
  while (mask_steps < steps.size() && steps[mask_steps].mark->order < layer.mask_end) ++mask_steps;
  CellMask cells = 0;
  for (const Step& step : steps.subspan(mask_steps)) cells |= step.cells;
  const bool masked = layer.mask != displaylist::MaskMode::None;
  if (cells == 0 || (masked && mask_steps == 0)) return;

  CellPixels* const content = buffer(depth + 1);
  kernels_.fill(0, cells, content);
  run(steps.subspan(mask_steps), &layer, depth + 1);
  if (masked) {
    CellPixels* const mask = buffer(depth + 2);
    kernels_.fill(0, cells, mask);
    run(steps.first(mask_steps), &layer, depth + 2);
    kernels_.apply_mask(mask, layer.mask == displaylist::MaskMode::Luminance, cells, content);
  }
  kernels_.blend_layer(content, layer.opacity, layer.blend, cells, buffer(depth));
}

void Compositor::paint(const Step& step, std::size_t depth) {
  const Shader& shader = step.mark->shader;
  CellPixels* const tile = buffer(depth);
  BlendSource source{nullptr, shader.color, shader.replaces};
  CellMask blended = step.cells;
  if (shader.kind != Shader::Kind::Color) {
    const auto shade =
        shader.kind == Shader::Kind::Gradient ? kernels_.shade_gradient : kernels_.shade_image;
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

CellPixels* Compositor::buffer(std::size_t depth) {
  while (buffers_.size() <= depth) buffers_.push_back(std::make_unique<Tile>());
  return buffers_[depth]->cells.data();
}

}  // namespace steadylight::render
