#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "geometry/primitives.h"

namespace steadylight::design {

struct Length {
  enum class Unit : std::uint8_t { Auto, Points, Fraction };

  Unit unit = Unit::Auto;
  float value = 0;

  static constexpr Length points(float value) { return {Unit::Points, value}; }
  /// Of the parent's size: 0.5 is half.
  static constexpr Length fraction(float value) { return {Unit::Fraction, value}; }
  constexpr bool is_auto() const { return unit == Unit::Auto; }
  bool operator==(const Length&) const = default;
};

template <typename T>
struct Sides {
  T left{};
  T top{};
  T right{};
  T bottom{};

  bool operator==(const Sides&) const = default;
};

enum class Direction : std::uint8_t { Row, Column, RowReverse, ColumnReverse };
enum class Wrap : std::uint8_t { None, Wrap, Reverse };
enum class Align : std::uint8_t { Start, End, Centre, Baseline, Stretch };
enum class Distribute : std::uint8_t { Start, End, Centre, Between, Around, Evenly, Stretch };

/// A column or a row of a grid.
struct Track {
  enum class Kind : std::uint8_t {
    Fixed,
    Share,  ///< Of the room that the others leave, as CSS's fr.
    Hug,    ///< As long as its children, and at least `value`.
  };

  Kind kind = Kind::Share;
  float value = 1;
};

inline constexpr int kMaxTracks = 1000;

/// Has at least one column. Layout::gap lies between columns, and Layout::line_gap between rows.
struct GridTracks {
  std::vector<Track> columns;
  std::vector<Track> rows;
};

/// Where a child of a grid lies along one axis.
struct CellSpan {
  /// If negative, the child takes the cell after that of the child before it.
  std::int16_t first = -1;
  std::int16_t count = 1;
  Align align = Align::Start;

  bool operator==(const CellSpan&) const = default;
};

/// CSS flexbox or a grid, with border-box sizes and no automatic minimum size. The box is the
/// node's bounding box after Node::transform. An absolute child ignores its parent's padding.
struct Layout {
  // As a child.
  bool absolute = false;
  Sides<Length> inset;
  Sides<float> margin;
  Length width;
  Length height;
  Length min_width;
  Length min_height;
  Length max_width;
  Length max_height;
  float grow = 0;
  float shrink = 0;
  Length basis;
  std::optional<Align> align_self;
  CellSpan column;
  CellSpan row;

  // As a parent.
  Direction direction = Direction::Row;
  Wrap wrap = Wrap::None;
  Distribute justify_content = Distribute::Start;
  Distribute align_content = Distribute::Stretch;
  Align align_items = Align::Stretch;
  Sides<float> padding;
  float gap = 0;       ///< Between items. May be negative.
  float line_gap = 0;  ///< Between wrapped lines.
  /// If set, the children lie in its cells, and only padding and gaps count of the above.
  std::shared_ptr<const GridTracks> grid;

  /// Set where a node is drawn at another size than its box, as a rotated one is.
  std::optional<float> drawn_width;
  std::optional<float> drawn_height;

  /// The size of the node's shape, before Node::transform, when layout gives it this box.
  constexpr Size drawn_size(Size box) const {
    return {drawn_width.value_or(box.width), drawn_height.value_or(box.height)};
  }
  bool operator==(const Layout&) const = default;
};

}  // namespace steadylight::design
