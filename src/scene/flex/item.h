#pragma once

#include <algorithm>
#include <span>

#include "scene/flex/node.h"

namespace steadylight::scene::flex {

/// What a style says about one axis, in points.
struct Extent {
  float size = kUnknown;
  /// At least the padding.
  float least = 0;
  float most = kEndless;
  float padding = 0;
  float margin_before = 0;
  float margin_after = 0;

  float clamp(float length) const { return std::max(least, std::min(length, most)); }
  float margins() const { return margin_before + margin_after; }
};

/// Unknown if `length` is auto, or a fraction of an unknown `whole`.
float resolve(Length length, float whole);

/// A child while its parent is laid out.
struct Item {
  Item(Node& child, const Space& parent);

  Node* node;
  Sides padding;
  Extent x;
  Extent y;
  /// Never Auto.
  Align align = Align::Start;

  /// The flex base size.
  float base = 0;
  bool is_frozen = false;
  /// Sizes and offsets along and across the flow. Offsets are from the left or top of the inside.
  float main = 0;
  float cross = 0;
  float main_offset = 0;
  float cross_offset = 0;
  /// From the top of its margin. Only for Align::Baseline.
  float baseline = 0;
  bool has_definite_height = false;

  /// As in Space. Endless for all but a column that wraps, which alone depends on it.
  float height_limit() const;
  Slot slot(Point position, Size size) const {
    return {position, size, padding, has_definite_height, height_limit()};
  }
  const Extent& along(bool is_row) const { return is_row ? x : y; }
  const Extent& across(bool is_row) const { return is_row ? y : x; }
};

/// Shares out `room`, which includes the margins but no gaps, by setting each item's `main`.
void resolve_flexible_lengths(std::span<Item> line, bool is_row, float room);

/// Where the first of `count` things starts, and what is added between them.
struct Spacing {
  float first = 0;
  float between = 0;
};

/// `is_reversed` says that they run from the right or bottom.
Spacing distribute(Distribute how, float spare, std::size_t count, bool is_reversed);

/// How far from the start an item goes that has `spare` room.
float aligned_offset(Align align, float spare);

}  // namespace steadylight::scene::flex
