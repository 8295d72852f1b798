#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "geometry/transform.h"
#include "steadylight/base/color.h"
#include "steadylight/base/pixels.h"

namespace steadylight::displaylist {

/// The position along a gradient of the point (x, y) of its own space.
enum class GradientKind : std::uint8_t {
  Linear,   ///< x
  Radial,   ///< the distance from the origin
  Angular,  ///< the share of a full turn, clockwise from the x axis
  Diamond,  ///< |x| + |y|
};

struct ColorStop {
  float position = 0;
  Color color;

  bool operator==(const ColorStop&) const = default;
};

/// Keeps its end colours past its ends.
struct Gradient {
  GradientKind kind = GradientKind::Linear;
  /// From the gradient's space to the shape's.
  Transform placement;
  /// In rising order. Shared, so that moving a gradient allocates nothing.
  std::shared_ptr<const std::vector<ColorStop>> stops;
  /// Whether colours are multiplied by their alpha before they are mixed, or after.
  bool mixes_premultiplied = true;

  bool operator==(const Gradient&) const = default;
};

struct VideoFrame;

enum class ImageEdge : std::uint8_t { Transparent, Clamp, Repeat };

/// Sampled bilinearly, from a reduced copy where it is drawn small.
struct ImagePaint {
  std::shared_ptr<const Pixmap> image;
  /// From the image's pixels to the shape's space.
  Transform placement;
  ImageEdge edge = ImageEdge::Transparent;
  float opacity = 1;
  /// Shown in place of `image`, over the same area, and never reduced.
  std::shared_ptr<const VideoFrame> video;

  bool operator==(const ImagePaint&) const = default;
};

using Paint = std::variant<Color, Gradient, ImagePaint>;

}  // namespace steadylight::displaylist
