#include "render/shader.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/overloaded.h"
#include "displaylist/video_frame.h"
#include "render/image_levels.h"

namespace steadylight::render {
namespace {

using displaylist::ColorStop;

constexpr float kLargestFloat = std::numeric_limits<float>::max();

float unit_range(float value) {
  return value > 0 ? std::min(value, 1.F) : 0;
}

/// The inverse, if it is tame enough that no kernel's arithmetic overflows.
std::optional<Transform> tame_inverse(const Transform& transform) {
  const std::optional<Transform> inverse = transform.inverse();
  if (!inverse) return inverse;
  const auto& [a, b, c, d, tx, ty, px, py, w] = *inverse;
  for (const float entry : {a, b, c, d, tx, ty, px, py, w})
    if (!(std::abs(entry) < 1e8F)) return std::nullopt;
  return inverse;
}

RampSegment ramp_segment(float begin, float end, const Color& from, const Color& to) {
  const std::uint32_t first = premultiplied(from);
  const std::uint32_t last = premultiplied(to);
  if (first == last || end - begin < 1e-20F)
    return {.begin = begin, .end = end, .color = first, .inner_begin = begin, .inner_end = end};
  int most = 0;
  const auto change = [&](int shift) {
    const int levels =
        static_cast<int>(last >> shift & 0xff) - static_cast<int>(first >> shift & 0xff);
    most = std::max(most, std::abs(levels));
    return static_cast<std::uint32_t>(levels) & 0xffff;
  };
  const float width = end - begin;
  return {.begin = begin,
          .end = end,
          .origin = begin,
          .scale = 32767 / width,
          .color = first,
          .red_blue_change = change(16) << 16 | change(0),
          .alpha_green_change = change(24) << 16 | change(8),
          .inner_begin = begin + width * 0x1p-12F,
          .inner_end = end - width * 0x1p-12F,
          .steepness = static_cast<float>(most) / width};
}

void make_ramp(const displaylist::Gradient& gradient, std::vector<RampSegment>& ramp) {
  // Mixing before multiplying by alpha bends the ramp, and this many segments follow the bend.
  constexpr int kStraightAlphaPieces = 16;
  ramp.clear();
  float begin = -kLargestFloat;
  Color from = gradient.stops->front().color;
  for (const ColorStop& stop : *gradient.stops) {
    const float end = stop.position > begin ? std::min(stop.position, 1e6F) : begin;
    const Color to = stop.color;
    const int pieces = gradient.mixes_premultiplied || from.a == to.a ? 1 : kStraightAlphaPieces;
    const auto color_at = [&](int piece) {
      const float t = static_cast<float>(piece) / static_cast<float>(pieces);
      const auto blend = [t](float one, float other) { return one * (1 - t) + other * t; };
      return Color{blend(from.r, to.r), blend(from.g, to.g), blend(from.b, to.b),
                   blend(from.a, to.a)};
    };
    const float step = (end - begin) / static_cast<float>(pieces);
    for (int piece = 1; piece <= pieces && end > begin; ++piece) {
      const float piece_end = piece == pieces ? end : std::min(begin + step, end);
      ramp.push_back(ramp_segment(begin, piece_end, color_at(piece - 1), color_at(piece)));
      begin = piece_end;
    }
    from = to;
  }
  ramp.push_back(ramp_segment(begin, kLargestFloat, from, from));
}

}  // namespace

std::uint32_t premultiplied(const Color& color) {
  const float alpha = unit_range(color.a) * 255;
  const auto level = [&](float channel) {
    return static_cast<std::uint32_t>(std::floor(unit_range(channel) * alpha + 0.5F));
  };
  return level(1) << 24 | level(color.r) << 16 | level(color.g) << 8 | level(color.b);
}

YuvToRgb::YuvToRgb(const displaylist::VideoFrame& frame)
    : black(frame.full_range ? 0 : 16), luma_gain(frame.full_range ? 1 : 255.F / 219) {
  const bool is_709 = frame.matrix == displaylist::YuvMatrix::Rec709;
  const float red = is_709 ? 0.2126F : 0.299F;
  const float blue = is_709 ? 0.0722F : 0.114F;
  const float chroma_gain = frame.full_range ? 2 : 2 * 255.F / 224;
  red_per_v = chroma_gain * (1 - red);
  blue_per_u = chroma_gain * (1 - blue);
  green_per_u = -blue_per_u * blue / (1 - red - blue);
  green_per_v = -red_per_v * red / (1 - red - blue);
}

void Shader::assign(const displaylist::Paint& paint, const Transform& transform,
                    bool paint_changed) {
  std::visit(Overloaded{[&](const Color& plain) { assign_color(premultiplied(plain)); },
                        [&](const displaylist::Gradient& fading) {
                          assign_gradient(fading, transform,
                                          paint_changed || kind != Kind::Gradient);
                        },
                        [&](const displaylist::ImagePaint& picture) {
                          assign_image(picture, transform, paint_changed || kind != Kind::Image);
                        }},
             paint);
}

void Shader::become(Kind new_kind) {
  kind = new_kind;
  image.reset();
  video.reset();
  texture.reset();
}

void Shader::assign(Picture picture, const PixelRect& area) {
  become(Kind::Image);
  replaces = false;
  const float scale = 1 / static_cast<float>(picture.reduction);
  to_paint = Transform::scale(scale, scale);
  move_picture(area);
  image = std::move(picture.image);
  texture = std::move(picture.texture);
  edge = displaylist::ImageEdge::Clamp;
  opacity = 1;
}

void Shader::move_picture(const PixelRect& area) {
  picture_area = area;
  to_paint.tx = static_cast<float>(-area.left) * to_paint.a;
  to_paint.ty = static_cast<float>(-area.top) * to_paint.d;
}

void Shader::assign_color(std::uint32_t pixel) {
  become(Kind::Color);
  color = pixel;
  replaces = pixel >> 24 == 0xff;
}

void Shader::assign_gradient(const displaylist::Gradient& paint, const Transform& transform,
                             bool changed) {
  if (!paint.stops || paint.stops->empty()) return assign_color(0);
  const std::optional<Transform> inverse = tame_inverse(transform * paint.placement);
  if (!inverse) return assign_color(premultiplied(paint.stops->back().color));
  to_paint = *inverse;
  cell_reach = kHalfCellWidth * length({to_paint.a, to_paint.b}) +
               kHalfCellHeight * length({to_paint.c, to_paint.d});
  if (!changed) return;
  become(Kind::Gradient);
  gradient = paint.kind;
  make_ramp(paint, ramp);
  replaces = std::all_of(paint.stops->begin(), paint.stops->end(),
                         [](const ColorStop& stop) { return stop.color.a >= 1; });
}

void Shader::assign_image(const displaylist::ImagePaint& paint, const Transform& transform,
                          bool changed) {
  if (!paint.image || paint.image->pixels.empty()) return assign_color(0);
  const Pixmap& whole = *paint.image;
  const Point size{static_cast<float>(whole.width), static_cast<float>(whole.height)};
  const Transform to_target = transform * paint.placement;
  const std::optional<Transform> inverse = tame_inverse(to_target);
  if (!inverse) return assign_color(0);
  if (paint.video) return assign_video(paint, *inverse);
  int wanted = 0;
  const int most = std::bit_width(static_cast<unsigned>(std::max(whole.width, whole.height)));
  for (float scale = to_target.largest_scale(size * 0.5F); scale <= 0.5F && wanted < most;
       scale *= 2)
    ++wanted;
  if (changed || wanted != halvings) {
    std::shared_ptr<const Pixmap> reduced = halved(paint.image, wanted);
    become(Kind::Image);
    image = std::move(reduced);
    halvings = wanted;
    edge = paint.edge;
    opacity = unit_range(paint.opacity);
    replaces = opacity == 1 && edge != displaylist::ImageEdge::Transparent && is_opaque(*image);
  }
  to_paint = Transform::scale(static_cast<float>(image->width) / size.x,
                              static_cast<float>(image->height) / size.y) *
             *inverse;
}

void Shader::assign_video(const displaylist::ImagePaint& paint, const Transform& to_image) {
  become(Kind::Video);
  video = paint.video;
  edge = paint.edge;
  opacity = unit_range(paint.opacity);
  replaces = opacity == 1 && edge != displaylist::ImageEdge::Transparent && !video->has_alpha();
  to_paint = Transform::scale(
                 static_cast<float>(video->width) / static_cast<float>(paint.image->width),
                 static_cast<float>(video->height) / static_cast<float>(paint.image->height)) *
             to_image;
}

}  // namespace steadylight::render
