#pragma once

#include <cstdint>

#include "design/layout.h"

// CSS flexbox with `box-sizing: border-box`, no borders and no automatic minimum size.
namespace steadylight::scene::flex {

using design::Length;

struct Edges {
  Length left;
  Length top;
  Length right;
  Length bottom;

  bool operator==(const Edges&) const = default;
};

enum class Direction : std::uint8_t { Row, Column, RowReversed, ColumnReversed };
/// A wrapping column that hugs its width counts its lines by its own height or maximum, not by a
/// height that its parent gives it.
enum class Wrap : std::uint8_t { None, Wrap, Reversed };
/// Auto is the parent's `align_items` for `align_self`, and Stretch for `align_items`. In a column,
/// Baseline is Start.
enum class Align : std::uint8_t { Auto, Start, End, Centre, Baseline, Stretch };
/// Stretch is Start for `justify_content`.
enum class Distribute : std::uint8_t { Start, End, Centre, Between, Around, Evenly, Stretch };

struct Style {
  /// Takes the node and all below it out of the layout.
  bool hidden = false;
  /// Takes the node out of its parent's flow, and places it by its insets.
  bool absolute = false;
  Direction direction = Direction::Row;
  Wrap wrap = Wrap::None;
  Distribute justify_content = Distribute::Start;
  Distribute align_content = Distribute::Stretch;
  Align align_items = Align::Stretch;
  Align align_self = Align::Auto;
  float grow = 0;
  /// Unlike in CSS, nothing shrinks by default.
  float shrink = 0;
  Length basis;
  Length width;
  Length height;
  Length min_width;
  Length min_height;
  Length max_width;
  Length max_height;
  /// Between items, and between lines. Either may be negative.
  float main_gap = 0;
  float cross_gap = 0;
  /// Auto is 0 for margins and padding. Fractions are of the parent's width on all four sides.
  Edges margin;
  Edges padding;
  /// From the parent's outer edges if the node is absolute; else a shift from its place in flow.
  Edges inset;

  /// If set, the children lie in its cells, `main_gap` apart in a row. It must outlive the style.
  const design::GridTracks* grid = nullptr;
  /// As a child of a grid.
  design::CellSpan column;
  design::CellSpan row;

  bool is_row() const {
    return grid || direction == Direction::Row || direction == Direction::RowReversed;
  }

  bool operator==(const Style&) const = default;
};

}  // namespace steadylight::scene::flex
