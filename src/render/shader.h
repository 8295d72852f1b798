#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "displaylist/paint.h"
#include "geometry/coverage.h"

namespace steadylight::render {

/// From a cell's centre to those of its outer pixels.
inline constexpr float kHalfCellWidth = (kCellWidth - 1) / 2.F;
inline constexpr float kHalfCellHeight = (kCellHeight - 1) / 2.F;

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
  /// Between these, no error of rounding takes (t - origin) * scale out of its range.
  float inner_begin = 0;
  float inner_end = 0;
  /// Levels per unit of t, of the channel that changes most.
  float steepness = 0;
};

class Texture;

/// What a painter made of a filtered group or a backdrop: pixels in memory, or on the GPU.
struct Picture {
  std::shared_ptr<const Pixmap> image;
  std::shared_ptr<const Texture> texture;
  /// It is shown enlarged by this.
  int reduction = 1;
};

/// From the levels of a frame to those of RGB. U and V count from 128.
struct YuvToRgb {
  explicit YuvToRgb(const displaylist::VideoFrame& frame);

  float black;
  float luma_gain;
  float red_per_v;
  float green_per_u;
  float green_per_v;
  float blue_per_u;
};

/// A paint, made ready for drawing at one transform.
struct Shader {
  enum class Kind : std::uint8_t { Color, Gradient, Image, Video };

  Kind kind = Kind::Color;
  /// Where the shape covers a pixel whole, nothing of what was there remains.
  bool replaces = false;
  std::uint32_t color = 0;
  /// From the target's pixels to the gradient's space, or to the image's pixels.
  Transform to_paint;

  displaylist::GradientKind gradient = displaylist::GradientKind::Linear;
  /// In the gradient's space, no pixel of a cell is further than this from the cell's centre.
  float cell_reach = 0;
  /// Covers all finite positions, with no gap.
  std::vector<RampSegment> ramp;

  std::shared_ptr<const Pixmap> image;
  displaylist::ImageEdge edge = displaylist::ImageEdge::Transparent;
  float opacity = 1;
  /// `image` is the paint's, halved this many times.
  int halvings = 0;
  std::shared_ptr<const displaylist::VideoFrame> video;
  /// Of a picture: where it lies, and what stands for `image` on the GPU.
  PixelRect picture_area;
  std::shared_ptr<const Texture> texture;

  /// Unless `paint_changed`, what does not depend on the transform is kept.
  void assign(const displaylist::Paint& paint, const Transform& transform, bool paint_changed);
  /// Shows `picture` over `area`.
  void assign(Picture picture, const PixelRect& area);
  /// `area` has the size of the last one.
  void move_picture(const PixelRect& area);

 private:
  void assign_color(std::uint32_t pixel);
  void assign_gradient(const displaylist::Gradient& paint, const Transform& transform,
                       bool changed);
  void assign_image(const displaylist::ImagePaint& paint, const Transform& transform, bool changed);
  void assign_video(const displaylist::ImagePaint& paint, const Transform& to_image);
  void become(Kind new_kind);
};

/// As an Argb8888 pixel.
std::uint32_t premultiplied(const Color& color);

constexpr std::uint16_t rgb565_of(std::uint32_t pixel) {
  return (pixel >> 8 & 0xf800) | (pixel >> 5 & 0x07e0) | (pixel >> 3 & 0x001f);
}

}  // namespace steadylight::render
