#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "displaylist/paint.h"

namespace steadylight::render {

/// A stretch of a gradient over which the colour changes evenly.
struct RampSegment {
  float begin = 0;
  float end = 0;
  /// (t - origin) * scale runs from 0 to 32767.
  float origin = 0;
  float scale = 0;
  std::uint32_t color = 0;
  /// The change of two channels over the segment, as signed 16-bit halves.
  std::uint32_t red_blue_change = 0;
  std::uint32_t alpha_green_change = 0;
};

/// A paint, made ready for the kernels at one transform.
struct Shader {
  enum class Kind : std::uint8_t { Color, Gradient, Image };

  Kind kind = Kind::Color;
  /// Where the shape covers a pixel whole, nothing of what was there remains.
  bool replaces = false;
  std::uint32_t color = 0;
  /// From the target's pixels to the gradient's space, or to the image's pixels.
  Transform to_paint;

  displaylist::GradientKind gradient = displaylist::GradientKind::Linear;
  /// Covers all finite positions, with no gap.
  std::vector<RampSegment> ramp;

  std::shared_ptr<const Pixmap> image;
  displaylist::ImageEdge edge = displaylist::ImageEdge::Transparent;
  float opacity = 1;
  /// `image` is the paint's, halved this many times.
  int halvings = 0;

  /// Unless `paint_changed`, what does not depend on the transform is kept.
  void assign(const displaylist::Paint& paint, const Transform& transform, bool paint_changed);
  /// Shows `picture` pixel for pixel, with its top left corner at (left, top).
  void assign(Pixmap picture, int left, int top);

 private:
  void assign_color(std::uint32_t pixel);
  void assign_gradient(const displaylist::Gradient& paint, const Transform& transform,
                       bool changed);
  void assign_image(const displaylist::ImagePaint& paint, const Transform& transform, bool changed);
};

/// As an Argb8888 pixel.
std::uint32_t premultiplied(const Color& color);

}  // namespace steadylight::render
