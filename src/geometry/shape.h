#pragma once

#include <array>
#include <variant>
#include <vector>

#include "geometry/path.h"

namespace steadylight {

struct RoundedRect {
  Rect rect;
  /// Top left, top right, bottom right, bottom left. Radii that do not fit shrink by one factor.
  std::array<float, 4> radii{};

  bool operator==(const RoundedRect&) const = default;
};

/// An ellipse, or a pie, ring or ring sector of it. Angles are degrees, clockwise from 3 o'clock.
struct Arc {
  Rect oval;
  float start = 0;
  float sweep = 360;
  /// The hole's share of the radius. At 1 the shape is only the curve, to be stroked.
  float inner_ratio = 0;
  /// Rounds the corners of a sector, as far as they have room.
  float corner_radius = 0;

  bool operator==(const Arc&) const = default;
};

/// Two of these are equal if they share one path object.
struct PathShape {
  SharedPath path;
  FillRule rule = FillRule::NonZero;

  bool operator==(const PathShape&) const = default;
};

struct Glyph {
  /// In em units, y down, from the pen position on the baseline. The glyph atlas knows a glyph by
  /// this address, so a font hands out one object per glyph.
  SharedPath outline;
  Point position;

  bool operator==(const Glyph&) const = default;
};

struct GlyphRun {
  float font_size = 0;
  std::vector<Glyph> glyphs;

  bool operator==(const GlyphRun&) const = default;
};

using Shape = std::variant<Rect, RoundedRect, Arc, PathShape, GlyphRun>;

/// Appends the shape's contours. Boxes and whole ellipses run clockwise.
void append_shape(const Shape& shape, Path& path);

FillRule fill_rule_of(const Shape& shape);

/// Holds the whole shape, and may be larger than it. Rect::none() if it has no points.
Rect bounds_of(const Shape& shape);

}  // namespace steadylight
