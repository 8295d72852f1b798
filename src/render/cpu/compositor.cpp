#include "render/cpu/compositor.h"

#include <algorithm>
#include <ranges>

namespace steadylight::render {
namespace {

constexpr int kTilesAhead = 2;

Through whole_cells_of(const PixelView& target, TileOrigin tile) {
  const int first = std::max(-tile.x / kCellWidth, 0);
  const int end = std::min((target.width - tile.x) / kCellWidth, kTileCells);
  if (target.layout != PixelLayout::Argb8888 || tile.y + kCellHeight > target.height ||
      end <= first)
    return {};
  return {cell_range(first, end), target.row(tile.y) + std::ptrdiff_t{tile.x} * 4, target.stride};
}

/// Rounds as the kernels do.
std::uint32_t faded(std::uint32_t color, float opacity) {
  const auto weight = static_cast<std::uint32_t>(opacity * 32767 + 0x1p23F - 0x1p23F);
  const auto level = [&](int shift) {
    return ((color >> shift & 0xff) * weight + 0x4000) >> 15 << shift;
  };
  return level(24) | level(16) | level(8) | level(0);
}

}  // namespace

void Compositor::draw(const Composition& composition, BandRange bands, const PixelView& target,
                      TileOrigin corner) {
  const int across = composition.cells.grid().tiles_across();
  make_buffers(2);
  // Listed first, with no branch, since few tiles are damaged and no predictor knows which.
  damaged_.resize(std::max<std::size_t>(damaged_.size(), (bands.end - bands.begin) * across + 1));
  int* const first = damaged_.data();
  int* end = first;
  for (int index = bands.begin * across; index < bands.end * across; ++index) {
    *end = index;
    end += composition.cells.tile(index) != 0 ? 1 : 0;
  }
  for (const int* index = first; index != end; ++index) {
    if (end - index > kTilesAhead) composition.bins.prefetch(index[kTilesAhead]);
    origin_ = {*index % across * kTileCells * kCellWidth, *index / across * kCellHeight};
    draw_tile(composition, *index, target, {origin_.x - corner.x, origin_.y - corner.y});
  }
}

inline void Compositor::draw_tile(const Composition& composition, int index,
                                  const PixelView& target, TileOrigin in_target) {
  const CellMask wanted = composition.cells.tile(index);
  CellPixels* const tile = buffer(0);
  through_ = whole_cells_of(target, in_target);
  written_ = 0;
  if (const CellMask bare = visible_.find(composition, index, wanted); bare != 0) {
    fill_through(composition.background, bare & ~visible_.touched());
    kernels_.fill(composition.background, bare ^ written_, tile);
  }
  run(visible_.steps(), nullptr, 0);
  if (wanted != written_) kernels_.store(tile, wanted ^ written_, in_target, target);
}

/// Returns the cells that it could write.
inline CellMask Compositor::fill_through(std::uint32_t color, CellMask cells) {
  cells &= through_.cells;
  if (cells != 0) kernels_.fill_through(color, {cells, through_.corner, through_.stride});
  written_ |= cells;
  return cells;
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

/// Readies the next buffer and its steps, without what opaque paint in the layer hides. Where a
/// layer that only fades shows one colour, it paints that at once. Returns the cells that are left.
inline CellMask Compositor::start_layer(const LayerSteps& steps, std::size_t depth) {
  const Layer& layer = *steps.layer;
  const bool is_masked = layer.mask != displaylist::MaskMode::None;
  CellMask cells = is_masked ? 0 : steps.cells;
  for (const Step& step : steps.mask) cells |= step.cells & steps.cells;
  CellMask open = cells;
  CellMask untouched = is_masked || layer.blend != BlendMode::Normal ? 0 : cells;
  std::vector<Step>& content = buffers_[depth + 1]->steps;
  content.assign(steps.content.begin(), steps.content.end());
  for (Step& step : std::views::reverse(content)) {
    const Shader& shader = step.mark->shader;
    step.cells &= open;
    const CellMask hides =
        step.mark->layer == &layer && shader.replaces ? step.cells & step.cover->solid : 0;
    const CellMask flat = shader.kind == Shader::Kind::Color ? hides & untouched : 0;
    open ^= hides;
    untouched &= ~step.cells;
    if (flat == 0) continue;
    kernels_.blend({.color = faded(shader.color, layer.opacity)}, {.solid = flat}, flat,
                   buffer(depth));
    step.cells ^= flat;
    cells ^= flat;
  }
  kernels_.fill(0, open, buffer(depth + 1));
  return cells;
}

void Compositor::run_layer(const LayerSteps& steps, std::size_t depth) {
  const Layer& layer = *steps.layer;
  make_buffers(depth + 4);
  const CellMask cells = start_layer(steps, depth);
  if (cells == 0) return;
  CellPixels* const content = buffer(depth + 1);
  run(buffers_[depth + 1]->steps, &layer, depth + 1);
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
  if (shader.kind == Shader::Kind::Color) {
    blended ^= fill_through(shader.color, step.alone);
  } else {
    if (const CellMask direct = step.cells & step.cover->solid; shader.replaces && direct != 0) {
      shade(shader, direct, step.alone, tile);
      blended ^= direct;
    }
    if (blended == 0) return;
    source.cells = buffer(depth + 1);
    shade(shader, blended, 0, buffer(depth + 1));
  }
  kernels_.blend(source, *step.cover, blended, tile);
}

inline void Compositor::shade(const Shader& shader, CellMask cells, CellMask alone,
                              CellPixels* tile) {
  const Through through{alone & through_.cells, through_.corner, through_.stride};
  if (shader.kind == Shader::Kind::Gradient) {
    written_ |= kernels_.shade_gradient(shader, origin_, cells, tile, through);
  } else {
    (shader.kind == Shader::Kind::Image ? kernels_.shade_image : kernels_.shade_video)(
        shader, origin_, cells, tile, through);
    written_ |= through.cells;
  }
}

void Compositor::make_buffers(std::size_t count) {
  while (buffers_.size() < count) buffers_.push_back(std::make_unique<Tile>());
}

}  // namespace steadylight::render
