#include "render/gles/batch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace steadylight::render {
namespace {

using displaylist::MaskMode;

constexpr std::size_t kFullBatchQuads = 1 << 16;
constexpr std::size_t kFullBatchCells = 1 << 15;
constexpr std::size_t kFullBatchPaints = 1 << 16;
constexpr int kFullAtlasRows = 1000;

std::uint32_t form_of(QuadKind kind, BlendMode blend = {}, MaskMode mask = {}) {
  return static_cast<std::uint32_t>(kind) << 16 | static_cast<std::uint32_t>(blend) << 20 |
         static_cast<std::uint32_t>(mask) << 28;
}

/// Only a blurred backdrop can replace what is below by something that is not opaque.
bool is_replacement(const Step& step) {
  return step.mark->shader.replaces && step.mark->shader.texture;
}

bool is_blended(const LayerSteps& steps) {
  return steps.cells != 0 && steps.layer->blend != BlendMode::Normal;
}

/// Calls `on_step` for each step of `layer` itself, and `on_layer` for each layer in it.
template <typename OnStep, typename OnLayer>
void for_each_part(std::span<const Step> steps, const Layer* layer, OnStep on_step,
                   OnLayer on_layer) {
  while (!steps.empty()) {
    if (steps[0].mark->layer == layer) {
      on_step(steps[0]);
      steps = steps.subspan(1);
    } else {
      const LayerSteps inner(steps, layer);
      on_layer(inner);
      steps = steps.subspan(inner.count);
    }
  }
}

PaintWords words_of(float x, float y, float z, float w) {
  return std::bit_cast<PaintWords>(std::array{x, y, z, w});
}

std::uint32_t end_color_of(const RampSegment& segment) {
  const auto added = [](std::uint32_t pair, std::uint32_t change) {
    return (((pair & 0xff0000) + (change & 0xff0000)) & 0xff0000) | ((pair + change) & 0xff);
  };
  return added(segment.color, segment.red_blue_change) |
         added(segment.color >> 8, segment.alpha_green_change) << 8;
}

}  // namespace

void Batch::clear() {
  for (std::size_t i = 0; i < depth; ++i) {
    passes[i].quads.clear();
    passes[i] = {std::move(passes[i].quads)};
  }
  depth = 0;
  clears.clear();
  alphas.clear();
  paints.clear();
  images.clear();
  atlas_rows_ = 0;
  if (++serial_ == 0) {
    known_.clear();
    serial_ = 1;
  }
}

void Batch::add_tile(const Composition& composition, int band, int column,
                     const PixelRect& corner) {
  const int index = composition.cells.grid().tile_index(band, column);
  tile_ = {0, composition.cells.tile(index), column * kTileCells * kCellWidth, band * kCellHeight};
  const Slot target{0, tile_.cells, tile_.x - corner.left, tile_.y - corner.top};
  background_ = composition.background;
  bare_ = visible_.find(composition, index, tile_.cells);
  pass_at(0);
  if (background_ >> 24 != 0xff) add_runs({}, tile_.cells, target, clears);
  add_steps(visible_.steps(), nullptr, target);
}

bool Batch::is_full() const {
  return (depth > 0 && passes[0].quads.size() > kFullBatchQuads) ||
         alphas.size() > kFullBatchCells || paints.size() > kFullBatchPaints ||
         atlas_rows_ > kFullAtlasRows;
}

void Batch::finish() {
  for (std::size_t i = 0; i < depth && images.size() > 1; ++i) {
    std::sort(passes[i].quads.begin(), passes[i].quads.end(),
              [](const Quad& one, const Quad& other) { return one.order < other.order; });
  }
}

Batch::Pass& Batch::pass_at(std::size_t index) {
  depth = std::max(depth, index + 1);
  if (passes.size() < depth) passes.resize(depth);
  return passes[index];
}

Batch::Slot Batch::new_slot(std::size_t index, CellMask cells) {
  Pass& pass = pass_at(index);
  const int first = std::countr_zero(cells);
  const int width = (static_cast<int>(std::bit_width(cells)) - first) * kCellWidth;
  if (pass.free_x + width > kAtlasWidth) {
    pass.free_x = 0;
    pass.free_y += kCellHeight;
  }
  const Slot slot{index, cells, pass.free_x - first * kCellWidth, pass.free_y};
  pass.free_x += width;
  atlas_rows_ = std::max(atlas_rows_, pass.atlas_rows());
  return slot;
}

/// Each part that reads what is below it ends a stretch. That is drawn one pass deeper than the
/// next.
void Batch::add_steps(std::span<const Step> steps, const Layer* layer, const Slot& slot) {
  std::size_t stretches = 0;
  for_each_part(
      steps, layer, [&](const Step& step) { stretches += is_replacement(step) ? 1 : 0; },
      [&](const LayerSteps& inner) { stretches += is_blended(inner) ? 1 : 0; });
  const auto slot_of_stretch = [&] {
    return stretches == 0 ? slot : new_slot(slot.pass + stretches, slot.cells);
  };
  Slot current = slot_of_stretch();
  const auto end_stretch = [&] {
    --stretches;
    return std::exchange(current, slot_of_stretch());
  };
  if (layer == nullptr && background_ != 0)
    add_runs({.value = background_}, bare_, current, passes[current.pass].quads);
  for_each_part(
      steps, layer,
      [&](const Step& step) {
        if (!is_replacement(step)) return add_step(step, quad_for(*step.mark), current);
        const Slot below = end_stretch();
        add_replacement(step, current, below);
      },
      [&](const LayerSteps& inner) {
        if (!is_blended(inner)) return add_layer(inner, current, nullptr);
        const Slot below = end_stretch();
        add_layer(inner, current, &below);
      });
}

void Batch::add_layer(const LayerSteps& steps, const Slot& slot, const Slot* below) {
  const CellMask cells = below != nullptr ? slot.cells : slot.cells & steps.cells;
  if (cells == 0) return;
  const Layer& layer = *steps.layer;
  const Slot content = new_slot(slot.pass + 1, cells);
  add_steps(steps.content, &layer, content);
  const Slot mask = steps.mask.empty() ? content : new_slot(slot.pass + 1, cells);
  add_steps(steps.mask, &layer, mask);
  add_composite({.form = form_of(QuadKind::Layer, layer.blend, layer.mask),
                 .order = steps.content[0].mark->order + 1,
                 .value = static_cast<std::uint32_t>(std::lrint(layer.opacity * 32767))},
                slot, content, mask, below);
}

void Batch::add_replacement(const Step& step, const Slot& slot, const Slot& below) {
  const Slot content = new_slot(slot.pass + 1, slot.cells);
  add_step(step, quad_for(*step.mark), content);
  const Slot mask = new_slot(slot.pass + 1, slot.cells);
  add_step(step, {.value = ~0U}, mask);
  add_composite(
      {.form = form_of(QuadKind::Replacement, {}, MaskMode::Alpha), .order = step.mark->order + 1},
      slot, content, mask, &below);
}

void Batch::add_composite(Quad quad, const Slot& slot, const Slot& content, const Slot& mask,
                          const Slot* below) {
  Pass& pass = passes[slot.pass];
  pass.blends = pass.blends || below != nullptr;
  for (CellMask cells = content.cells; cells != 0;) {
    const auto [first, count] = take_run(cells);
    quad.place = slot.place_of(first);
    quad.source = content.place_of(first);
    quad.cover = mask.place_of(first);
    quad.below = (below != nullptr ? *below : content).place_of(first);
    pass.quads.push_back(quad);
    pass.quads.back().form |= count * kCellWidth;
  }
}

void Batch::add_step(const Step& step, Quad quad, const Slot& slot) {
  std::vector<Quad>& quads = passes[slot.pass].quads;
  const TileCover& strip = *step.cover;
  add_runs(quad, step.cells & slot.cells & strip.solid, slot, quads);
  for (CellMask cells = step.cells & slot.cells & strip.partial; cells != 0;) {
    const auto [first, count] = take_run(cells);
    const CellAlphas* covers = &strip.alphas_of(first);
    quad.cover = alphas.size();
    alphas.insert(alphas.end(), covers, covers + count);
    add_runs(quad, cell_range(first, first + count), slot, quads);
  }
}

void Batch::add_runs(Quad quad, CellMask cells, const Slot& slot, std::vector<Quad>& quads) const {
  while (cells != 0) {
    const auto [first, count] = take_run(cells);
    quad.place = slot.place_of(first);
    quad.source = tile_.place_of(first);
    quads.push_back(quad);
    quads.back().form |= count * kCellWidth;
  }
}

const Quad& Batch::quad_for(const Mark& mark) {
  if (known_.size() <= mark.order) known_.resize(mark.order + 1);
  Known& known = known_[mark.order];
  if (std::exchange(known.batch, serial_) == serial_) return known.quad;
  const Shader& shader = mark.shader;
  Quad& quad = known.quad = {.order = mark.order + 1, .value = shader.color};
  if (shader.kind == Shader::Kind::Color) return quad;
  quad.value = paints.size();
  add_paint(shader);
  if (shader.kind == Shader::Kind::Gradient) {
    quad.form = form_of(QuadKind::Gradient);
  } else {
    quad.form = form_of(QuadKind::Image);
    images.push_back(&shader);
    quad.image = images.size();
  }
  return quad;
}

void Batch::add_paint(const Shader& shader) {
  const Transform& map = shader.to_paint;
  paints.push_back(words_of(map.a, map.b, map.c, map.d));
  paints.push_back(words_of(map.tx, map.ty, map.px, map.py));
  if (shader.kind != Shader::Kind::Gradient)
    return paints.push_back(words_of(map.w, static_cast<float>(shader.edge), shader.opacity, 0));
  paints.push_back(words_of(map.w, static_cast<float>(shader.gradient),
                            static_cast<float>(shader.ramp.size()), 0));
  for (const RampSegment& segment : shader.ramp) {
    paints.push_back({std::bit_cast<std::uint32_t>(segment.begin),
                      std::bit_cast<std::uint32_t>(segment.scale), segment.color,
                      end_color_of(segment)});
  }
}

}  // namespace steadylight::render
