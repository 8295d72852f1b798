#include <algorithm>

#include "design/dcf/decode.h"
#include "design/reading.h"
#include "geometry/angles.h"

namespace steadylight::design::dcf {
namespace {

/// DesignCompose hands Android 0.72 of Figma's radius, and Android takes 0.57735 of that.
constexpr float kSigmaPerRadius = 0.416F;

std::vector<GradientStop> decode_stops(const std::vector<Message>& stops) {
  std::vector<GradientStop> result;
  result.reserve(stops.size());
  for (const Message& stop : stops) {
    result.push_back({stop.number(1), decode_color_or_variable(stop[2])});
  }
  return result;
}

/// Its bands stay square to its direction, whatever the node's shape.
GradientPaint decode_linear(const Message& linear) {
  const Point start{linear.number(1), linear.number(2)};
  const Point run = Point{linear.number(3), linear.number(4)} - start;
  return {.kind = GradientKind::Linear,
          .origin = SizedVector::of_fractions(start),
          .x_axis = SizedVector::of_fractions(run),
          .y_axis = {.per_width = {0, run.x}, .per_height = {-run.y, 0}},
          .stops = decode_stops(linear.all(5))};
}

/// Both radii are shares of the width.
GradientPaint decode_round(GradientKind kind, const Message& gradient, Size radii, int stops) {
  const Point axis = direction_of(gradient.number(3) * kDegreesPerRadian - 90);
  return {.kind = kind,
          .origin = SizedVector::of_fractions({gradient.number(1), gradient.number(2)}),
          .x_axis = {.per_width = axis * radii.width},
          .y_axis = {.per_width = Point{-axis.y, axis.x} * radii.height},
          .stops = decode_stops(gradient.all(stops))};
}

Paint decode_image(const Message& image, Node& node) {
  ImagePaint paint{.key = std::string(image.text(1))};
  apply_enum(image.integer(4), 0,
             std::array{ImageFit::Fill, ImageFit::Fit, ImageFit::Tile, ImageFit::Stretch},
             paint.fit);
  if (const Message m = image[3]; image.has(3)) {
    paint.transform = {m.number(1), m.number(3), m.number(2),
                       m.number(4), m.number(5), m.number(6)};
  }
  if (image.has(2)) note_undrawn(node, "image adjustments");
  return {std::move(paint), image.number(5)};
}

std::optional<Paint> decode_paint(const Message& background, Node& node) {
  const float opacity = background.number(8) == 0 ? 1 : background.number(8);
  if (background.has(2)) {
    // The converter has already multiplied a literal colour by the opacity.
    Bound<Color> color = decode_color_or_variable(background[2]);
    const bool literal = color.variable.empty();
    return Paint{std::move(color), literal ? 1 : opacity};
  }
  if (!background[6].text(1).empty()) return decode_image(background[6], node);
  if (background.has(7)) note_undrawn(node, "a paint that clears what lies behind it");

  std::optional<Paint> paint;
  if (background.has(3)) paint = paint_of(decode_linear(background[3]));
  if (const Message angular = background[4]; background.has(4)) {
    paint = paint_of(decode_round(GradientKind::Angular, angular, {angular.number(4), 1}, 5));
  }
  if (const Message radial = background[5]; background.has(5)) {
    const Size radii{radial.number(4), radial.number(5)};
    paint = paint_of(decode_round(GradientKind::Radial, radial, radii, 6));
  }
  if (paint) paint->opacity = opacity;
  return paint;
}

void apply_shader(const Message& shader, std::string_view what, Paints& paints, Node& node) {
  if (shader.text(1).empty()) return;
  note_undrawn(node, what);
  if (shader.has(2)) paints = {Paint{Bound<Color>{decode_color(shader[2])}}};
}

void apply_stroke(const Message& source, Node& node) {
  Stroke stroke{.paints = decode_paints(source.all(3), node), .style = node.style.stroke.style};
  apply_shader(source[4], "a shader stroke", stroke.paints, node);
  if (stroke.paints.empty()) return;
  if (!node.text) {
    apply_enum(source.integer(1), 0,
               std::array{StrokeAlign::Inside, StrokeAlign::Centre, StrokeAlign::Outside},
               stroke.align);
  }
  stroke.style.width = source[2].number(1);
  if (const Message sides = source[2][2]; source[2].has(2)) {
    stroke.sides = {sides.number(4), sides.number(1), sides.number(2), sides.number(3)};
    stroke.style.width =
        std::max({sides.number(1), sides.number(2), sides.number(3), sides.number(4)});
  }
  node.style.stroke = std::move(stroke);
}

void apply_shadows(const Message& style, Node& node) {
  std::vector<Shadow> shadows;
  for (const Message& either : style.all(8)) {
    const bool inner = either.has(2);
    const Message shadow = either[inner ? 2 : 1];
    shadows.push_back({.color = decode_color_or_variable(shadow[3]),
                       .offset = {shadow.number(4), shadow.number(5)},
                       .sigma = shadow.number(1) * kSigmaPerRadius,
                       .spread = shadow.number(2),
                       .inner = inner});
  }
  if (node.text) shadows.clear();
  if (const Message shadow = style[16]; node.text && style.has(16)) {
    shadows.push_back({.color = decode_color_or_variable(shadow[2]),
                       .offset = {shadow.number(3), shadow.number(4)},
                       .sigma = shadow.number(1) * kSigmaPerRadius,
                       .cast_by_content = true});
  }
  if (!shadows.empty()) node.style.shadows = std::move(shadows);
}

void apply_filters(const std::vector<Message>& filters, float& sigma, Node& node) {
  for (const Message& filter : filters) {
    if (filter.has(1)) {
      sigma = filter.number(1);
    } else {
      note_undrawn(node, "a colour filter");
    }
  }
}

/// After "pass through", the modes run in the order of ours.
void apply_blend(int mode, Style& style) {
  constexpr int kNormal = 2;
  if (mode < kNormal || mode > kNormal + static_cast<int>(BlendMode::Luminosity)) return;
  style.blend = static_cast<BlendMode>(mode - kNormal);
  style.isolated = true;
}

}  // namespace

Color decode_color(const Message& color) {
  const auto channel = [&](int field) { return std::clamp(color.integer(field), 0, 255) / 255.0F; };
  return {channel(1), channel(2), channel(3), channel(4)};
}

Bound<Color> decode_color_or_variable(const Message& value) {
  if (!value.has(2)) return {decode_color(value[1])};
  return {decode_color(value[2][2]), std::string(value[2].text(1))};
}

Bound<float> decode_number_or_variable(const Message& value) {
  if (!value.has(2)) return {value.number(1)};
  return {value[2].number(2), std::string(value[2].text(1))};
}

Paints decode_paints(const std::vector<Message>& backgrounds, Node& node) {
  Paints paints;
  for (const Message& background : backgrounds) {
    if (auto paint = decode_paint(background, node)) paints.push_back(std::move(*paint));
  }
  return paints;
}

void apply_appearance(const Message& style, Node& node) {
  if (!node.text && style.has(7)) node.style.fills = decode_paints(style.all(7), node);
  apply_shader(style[43], "a shader fill", node.style.fills, node);
  apply_stroke(style[9], node);
  apply_shadows(style, node);
  apply_filters(style.all(21), node.style.blur_sigma, node);
  apply_filters(style.all(22), node.style.backdrop_blur_sigma, node);
  if (node.text && node.style.backdrop_blur_sigma > 0) {
    note_undrawn(node, "a background blur on a text");
  }
  apply_blend(style.integer(23), node.style);
  node.style.opacity.value = style.number(10, node.style.opacity.value);
  if (style.integer(24) == 2) node.visible.value = false;
  if (style.integer(30) >= 2) node.style.clips = true;
  if (const Message m = style[11]; style.has(11)) {
    node.transform = {m.number(1),  m.number(2), m.number(5), m.number(6),    m.number(13),
                      m.number(14), m.number(4), m.number(8), m.number(16, 1)};
  }
}

}  // namespace steadylight::design::dcf
