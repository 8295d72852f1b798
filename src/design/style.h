#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "design/layout.h"
#include "design/paint.h"
#include "geometry/shape.h"
#include "geometry/stroke_style.h"

namespace steadylight::design {

enum class StrokeAlign : std::uint8_t { Inside, Centre, Outside };

/// Without paints there is no stroke.
struct Stroke {
  Paints paints;
  StrokeAlign align = StrokeAlign::Centre;
  /// Its width is the designed weight, whatever the alignment.
  StrokeStyle style;
  /// For a box whose sides differ in weight.
  std::optional<Sides<float>> sides;

  bool operator==(const Stroke&) const = default;
};

struct Shadow {
  Bound<Color> color;
  Point offset;
  float sigma = 0;
  float spread = 0;
  bool inner = false;
  /// Cast by the alpha of all that the node and its children draw, and then without spread.
  /// Otherwise it is cast by the node's shape and stroke, as if they were opaque.
  bool cast_by_content = false;
  /// An outer shadow of a shape is cut away under that shape, unless this is set.
  bool shows_through = false;
  /// Only for one that the shape casts.
  BlendMode blend = BlendMode::Normal;

  bool operator==(const Shadow&) const = default;
};

/// A mask is not shown. It masks the siblings after it, up to the next mask.
enum class Mask : std::uint8_t { None, Alpha, Luminance };

struct Style {
  /// Of the shape, or of a text's glyphs.
  Paints fills;
  Stroke stroke;
  std::vector<Shadow> shadows;  ///< Bottom to top.
  float blur_sigma = 0;
  float backdrop_blur_sigma = 0;
  Bound<float> opacity{1};
  BlendMode blend = BlendMode::Normal;
  /// The opposite of Figma's "pass through".
  bool isolated = false;
  /// Children are cut to the shape, and the stroke is drawn over them.
  bool clips = false;
  Mask mask = Mask::None;

  bool operator==(const Style&) const = default;
};

/// A part of a stored shape.
struct Region {
  PathShape shape;
  /// Replace the node's fills.
  std::optional<Paints> fills;

  bool operator==(const Region&) const = default;
};

enum class ShapeKind : std::uint8_t {
  Box,      ///< Built at the drawn size, from `radii`.
  Ellipse,  ///< `regions`; built from `arc` if there are none or a meter drives it.
  Vector,   ///< `regions`, which may be none.
};

/// Stored paths lie in the node's own space, at Node::size.
///
/// The stroke is the first of these that exists: `stroke_outlines`, filled; `centre_lines`,
/// stroked; the shape, stroked. An inside or outside stroke of a closed shape is twice as wide as
/// its weight (as stored outlines already are), and is cut to that side of the shape.
struct Geometry {
  ShapeKind kind = ShapeKind::Box;
  /// Top left, top right, bottom right, bottom left.
  std::array<Bound<float>, 4> radii;
  /// Its oval is left empty: it fills the drawn size.
  Arc arc;
  std::vector<Region> regions;
  std::vector<PathShape> stroke_outlines;
  /// What a vector meter draws a part of.
  std::vector<PathShape> centre_lines;

  bool operator==(const Geometry&) const = default;
};

}  // namespace steadylight::design
