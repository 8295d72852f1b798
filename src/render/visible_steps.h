#pragma once

#include <span>
#include <vector>

#include "render/painter.h"

namespace steadylight::render {

/// The cells of one tile in which a mark shows.
struct Step {
  const Mark* mark;
  const TileCover* cover;
  CellMask cells;
  /// Those of them in which it hides all below, and nothing lies on it.
  CellMask alone;
};

/// Finds what must be drawn in a tile, and leaves out what opaque paint hides.
class VisibleSteps {
 public:
  /// Goes from front to back. Returns those of the `wanted` cells that nothing hides.
  CellMask find(const Composition& composition, int tile, CellMask wanted) {
    const std::span<const TileBins::Entry> entries = composition.bins.tile(tile);
    const std::uint32_t end_order = composition.end_order;
    if (room_.size() < entries.size()) room_.resize(entries.size() * 2);
    Step* const end = room_.data() + room_.size();
    Step* first = end;
    CellMask touched = 0;
    for (auto entry = entries.rbegin(); entry != entries.rend() && wanted != 0; ++entry) {
      const CellMask cells = entry->cover.cells() & wanted;
      if (cells == 0 || entry->order >= end_order) continue;
      __builtin_prefetch(entry->cover.alphas);
      const Mark& mark = *entry->mark;
      const CellMask hides =
          mark.shader.replaces && mark.layer == nullptr ? entry->cover.solid & wanted : 0;
      *--first = {&mark, &entry->cover, cells, hides & ~touched};
      touched |= cells;
      wanted ^= hides;
    }
    touched_ = touched;
    steps_ = {first, end};
    return wanted;
  }

  /// Back to front.
  std::span<const Step> steps() const { return steps_; }

  /// The cells of all steps.
  CellMask touched() const { return touched_; }

 private:
  CellMask touched_ = 0;
  std::vector<Step> room_;
  std::span<const Step> steps_;
};

/// The steps of one layer in one tile.
struct LayerSteps {
  /// Takes the layer just inside `outer` that holds the first of `steps`.
  LayerSteps(std::span<const Step> steps, const Layer* outer) : layer(steps[0].mark->layer) {
    while (layer->outer != outer) layer = layer->outer;
    std::size_t masks = 0;
    while (masks < steps.size() && steps[masks].mark->order < layer->mask_end) ++masks;
    for (count = masks; count < steps.size() && steps[count].mark->order < layer->end; ++count)
      cells |= steps[count].cells;
    mask = steps.first(masks);
    content = steps.subspan(masks, count - masks);
    if (layer->mask != displaylist::MaskMode::None && mask.empty()) cells = 0;
  }

  const Layer* layer;
  std::size_t count = 0;
  std::span<const Step> mask;
  std::span<const Step> content;
  /// Where it may show.
  CellMask cells = 0;
};

}  // namespace steadylight::render
