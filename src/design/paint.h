#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/blend_mode.h"
#include "design/variables.h"
#include "geometry/transform.h"

namespace steadylight::design {

/// A vector that grows with a node's size.
struct SizedVector {
  Point per_width;
  Point per_height;

  /// x is a share of the width, and y of the height.
  static constexpr SizedVector of_fractions(Point share) { return {{share.x, 0}, {0, share.y}}; }
  constexpr Point at(Size size) const { return per_width * size.width + per_height * size.height; }
  bool operator==(const SizedVector&) const = default;
};

/// In its own space, a linear gradient runs along x from 0 to 1. The others lie about the origin
/// with radius 1, and an angular one turns clockwise from the x axis.
enum class GradientKind : std::uint8_t { Linear, Radial, Angular, Diamond };

struct GradientStop {
  float position = 0;
  Bound<Color> color;

  bool operator==(const GradientStop&) const = default;
};

struct GradientPaint {
  GradientKind kind = GradientKind::Linear;
  SizedVector origin;
  SizedVector x_axis;
  SizedVector y_axis;
  /// Two or more, in rising order.
  std::vector<GradientStop> stops;

  /// From the gradient's space to that of a node of this size.
  Transform placement(Size node) const;
  bool operator==(const GradientPaint&) const = default;
};

/// Only Tile repeats. Outside the others is nothing.
enum class ImageFit : std::uint8_t { Fill, Fit, Tile, Stretch };

struct ImagePaint {
  /// For Document::image(). A REST file has no bytes: the key then names a file in a folder.
  std::string key;
  ImageFit fit = ImageFit::Fill;
  /// Applied before the fit: to pixels, or for Stretch to the unit square.
  Transform transform;

  /// From the image's pixels to the space of a node of this size.
  Transform placement(Size image, Size node) const;
  bool operator==(const ImagePaint&) const = default;
};

struct Paint {
  std::variant<Bound<Color>, GradientPaint, ImagePaint> source;
  /// Multiplies the source's alpha.
  float opacity = 1;
  BlendMode blend = BlendMode::Normal;

  bool operator==(const Paint&) const = default;
};

/// Bottom to top. Hidden paints are left out.
using Paints = std::vector<Paint>;

}  // namespace steadylight::design
