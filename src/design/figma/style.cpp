#include <algorithm>

#include "design/figma/layer.h"
#include "design/reading.h"
#include "geometry/angles.h"

namespace steadylight::design::figma {
namespace {

BlendMode read_blend(const Value& mode, Node& node) {
  using enum BlendMode;
  if (!mode || mode.text == "NORMAL" || mode.text == "PASS_THROUGH") return Normal;
  const auto known = mode.choose<BlendMode>({{"DARKEN", Darken},
                                             {"MULTIPLY", Multiply},
                                             {"LINEAR_BURN", LinearBurn},
                                             {"COLOR_BURN", ColorBurn},
                                             {"LIGHTEN", Lighten},
                                             {"SCREEN", Screen},
                                             {"LINEAR_DODGE", LinearDodge},
                                             {"COLOR_DODGE", ColorDodge},
                                             {"OVERLAY", Overlay},
                                             {"SOFT_LIGHT", SoftLight},
                                             {"HARD_LIGHT", HardLight},
                                             {"DIFFERENCE", Difference},
                                             {"EXCLUSION", Exclusion},
                                             {"HUE", Hue},
                                             {"SATURATION", Saturation},
                                             {"COLOR", Color},
                                             {"LUMINOSITY", Luminosity}},
                                            Normal);
  if (known == Normal) note_undrawn(node, fmt::format("the blend mode {}", mode.text));
  return known;
}

/// Takes a paint, a gradient's stop or an effect.
Bound<Color> read_bound_color(const Value& holder) {
  return {read_color(holder["color"]), bound_id(holder["boundVariables"]["color"])};
}

std::optional<Paint> read_gradient(const Value& paint) {
  const Value& handles = paint["gradientHandlePositions"];
  const Point origin = read_point(handles.at(0));
  const Point first = read_point(handles.at(1)) - origin;
  Point second = read_point(handles.at(2)) - origin;
  if (!handles.at(2) || cross(first, second) == 0) second = {-first.y, first.x};
  GradientPaint gradient{
      .kind = paint["type"].choose<GradientKind>({{"GRADIENT_RADIAL", GradientKind::Radial},
                                                  {"GRADIENT_ANGULAR", GradientKind::Angular},
                                                  {"GRADIENT_DIAMOND", GradientKind::Diamond}},
                                                 GradientKind::Linear),
      .origin = SizedVector::of_fractions(origin),
      .x_axis = SizedVector::of_fractions(first),
      .y_axis = SizedVector::of_fractions(second)};
  for (const Value& stop : paint["gradientStops"].items) {
    gradient.stops.push_back({stop["position"].number(), read_bound_color(stop)});
  }
  return paint_of(std::move(gradient));
}

std::optional<Paint> read_image(const Value& paint, Node& node) {
  ImagePaint image{.key = std::string(paint["imageRef"].text),
                   .fit = paint["scaleMode"].choose<ImageFit>({{"FIT", ImageFit::Fit},
                                                               {"TILE", ImageFit::Tile},
                                                               {"STRETCH", ImageFit::Stretch},
                                                               {"CROP", ImageFit::Stretch}},
                                                              ImageFit::Fill),
                   .transform = Transform::rotate(paint["rotation"].number())};
  if (image.key.empty()) {
    note_undrawn(node, "an image paint that names no image");
    return std::nullopt;
  }
  if (paint["gifRef"]) note_undrawn(node, "the animation of a GIF");
  if (image.fit == ImageFit::Tile) {
    const float scale = paint["scalingFactor"].number(1);
    image.transform = image.transform * Transform::scale(scale, scale);
  } else if (image.fit == ImageFit::Stretch) {
    image.transform = read_matrix(paint["imageTransform"]).inverse().value_or(Transform());
  }
  for (const Value& filter : paint["filters"].items) {
    if (filter.number() != 0) note_undrawn(node, "image adjustments");
  }
  return Paint{std::move(image)};
}

std::optional<Paint> read_paint(const Value& source, Node& node) {
  const std::string_view type = source["type"].text;
  float opacity = std::clamp(source["opacity"].number(1), 0.0F, 1.0F);
  std::optional<Paint> paint;
  if (type == "SOLID") {
    // The opacity mirrors the alpha of a bound variable, which must not count twice.
    Bound<Color> color = read_bound_color(source);
    color.value = color.value.faded(std::exchange(opacity, 1));
    paint = Paint{std::move(color)};
  } else if (type.starts_with("GRADIENT_")) {
    paint = read_gradient(source);
  } else if (type == "IMAGE") {
    paint = read_image(source, node);
  } else {
    note_undrawn(node, fmt::format("a paint of type {}", type));
  }
  if (!paint) return paint;
  paint->opacity = opacity;
  paint->blend = read_blend(source["blendMode"], node);
  return paint;
}

Stroke read_stroke(const Value& layer, Node& node) {
  Stroke stroke{.paints = read_paints(layer["strokes"], node)};
  if (stroke.paints.empty()) return stroke;
  stroke.align = layer["strokeAlign"].choose<StrokeAlign>(
      {{"INSIDE", StrokeAlign::Inside}, {"OUTSIDE", StrokeAlign::Outside}}, StrokeAlign::Centre);
  StrokeStyle& style = stroke.style;
  style.width = layer["strokeWeight"].number(1);
  style.cap = layer["strokeCap"].choose<LineCap>(
      {{"ROUND", LineCap::Round}, {"SQUARE", LineCap::Square}}, LineCap::Butt);
  style.join = layer["strokeJoin"].choose<LineJoin>(
      {{"ROUND", LineJoin::Round}, {"BEVEL", LineJoin::Bevel}}, LineJoin::Miter);
  if (const float angle = layer["strokeMiterAngle"].number(); angle > 0 && angle <= 180) {
    style.miter_limit = 1 / direction_of(angle / 2).y;
  }
  for (const Value& dash : layer["strokeDashes"].items) style.dashes.push_back(dash.number());
  if (const Value& sides = layer["individualStrokeWeights"]) {
    const Sides<float> weights{sides["left"].number(), sides["top"].number(),
                               sides["right"].number(), sides["bottom"].number()};
    stroke.sides = weights;
    style.width = std::max({weights.left, weights.top, weights.right, weights.bottom});
  }
  const Value& bound = layer["boundVariables"];
  const bool may_grow = bound["strokeWeight"] || bound["individualStrokeWeights"];
  return style.width > 0 || may_grow ? stroke : Stroke();
}

/// Whether something below `parent`, whose space `to_frame` maps, shows outside `frame`.
bool reaches_outside(const Node& parent, const Transform& to_frame, const Rect& frame) {
  return std::ranges::any_of(parent.children, [&](const Node& child) {
    if (!child.visible.value) return false;
    const Rect& box = child.designed_box;
    const bool draws = !child.style.fills.empty() || !child.style.stroke.paints.empty();
    if (draws && frame.united(to_frame.map_bounds(box)) != frame) return true;
    return !child.style.clips &&
           reaches_outside(child,
                           to_frame * Transform::translate({box.left, box.top}) * child.transform,
                           frame);
  });
}

bool hides_all_behind(const Paint& paint) {
  const auto* color = std::get_if<Bound<Color>>(&paint.source);
  const auto* gradient = std::get_if<GradientPaint>(&paint.source);
  const auto is_opaque = [](const GradientStop& stop) { return stop.color.value.a == 1; };
  return paint.opacity == 1 && (!color || color->value.a == 1) &&
         (!gradient || std::ranges::all_of(gradient->stops, is_opaque));
}

/// A filled shape casts the shadow of its outline. Anything else casts that of what it draws, and
/// so does a frame from which children stick out.
bool casts_by_content(const Shadow& shadow, Node& node) {
  const Paints& fills = node.style.fills;
  const auto is_image = [](const Paint& paint) {
    return std::holds_alternative<ImagePaint>(paint.source);
  };
  if (node.text || fills.empty()) return true;
  if (shadow.spread == 0 && std::ranges::all_of(fills, is_image)) return true;
  if (shadow.inner || node.style.clips ||
      !reaches_outside(node, {}, Rect::of(node.size).grown(0.5F))) {
    return false;
  }
  if (shadow.spread == 0 && std::ranges::any_of(fills, hides_all_behind)) return true;
  note_undrawn(node, "the shadow of what sticks out of a see-through frame, or with a spread");
  return false;
}

void read_shadow(const Value& effect, float radius, Node& node) {
  Shadow shadow{.color = read_bound_color(effect),
                .offset = read_point(effect["offset"]),
                .sigma = radius * kSigmaPerBlurRadius,
                .spread = effect["spread"].number(),
                .inner = effect["type"].text == "INNER_SHADOW",
                .shows_through = effect["showShadowBehindNode"].flag(),
                .blend = read_blend(effect["blendMode"], node)};
  shadow.cast_by_content = casts_by_content(shadow, node);
  if (shadow.cast_by_content && shadow.blend != BlendMode::Normal) {
    note_undrawn(node, "the blend mode of a shadow that no filled shape casts");
  }
  const Value& bound = effect["boundVariables"];
  const std::size_t index = node.style.shadows.size();
  bind(bound["radius"], {Field::ShadowRadius, index, {}, radius}, node);
  bind(bound["spread"], {Field::ShadowSpread, index, {}, shadow.spread}, node);
  bind(bound["offsetX"], {Field::ShadowX, index, {}, shadow.offset.x}, node);
  bind(bound["offsetY"], {Field::ShadowY, index, {}, shadow.offset.y}, node);
  node.style.shadows.push_back(std::move(shadow));
}

/// Figma blurs the background only where the layer draws something.
void read_background_blur(const Value& effect, float radius, Node& node) {
  if (!node.text && !node.style.fills.empty()) {
    node.style.backdrop_blur_sigma = radius * kSigmaPerBlurRadius;
    bind(effect["boundVariables"]["radius"], {Field::BackdropBlur, 0, {}, radius}, node);
  } else if (node.text || !node.children.empty() || !node.style.stroke.paints.empty()) {
    note_undrawn(node, "a background blur on a text or on a layer without a fill");
  }
}

void read_effect(const Value& effect, Node& node) {
  const std::string_view type = effect["type"].text;
  const float radius = std::max(0.0F, effect["radius"].number());
  if (type == "DROP_SHADOW" || type == "INNER_SHADOW") {
    read_shadow(effect, radius, node);
  } else if (effect["blurType"].text == "PROGRESSIVE" ||
             effect["blurOpType"].text == "PROGRESSIVE") {
    note_undrawn(node, "a progressive blur");
  } else if (type == "LAYER_BLUR" || type == "FOREGROUND_BLUR") {
    node.style.blur_sigma = radius * kSigmaPerBlurRadius;
    bind(effect["boundVariables"]["radius"], {Field::Blur, 0, {}, radius}, node);
  } else if (type == "BACKGROUND_BLUR") {
    read_background_blur(effect, radius, node);
  } else {
    note_undrawn(node, fmt::format("an effect of type {}", type));
  }
}

/// An outline mask is an alpha mask whose every paint is opaque.
void make_opaque(Node& node) {
  const Paints opaque{Paint{Bound<Color>{{0, 0, 0, 1}}}};
  const bool has_stroke = !node.style.stroke.paints.empty();
  const bool is_bare_shape = node.children.empty() && !has_stroke;
  if (is_bare_shape || !node.style.fills.empty()) node.style.fills = opaque;
  if (has_stroke) node.style.stroke.paints = opaque;
  node.style.shadows.clear();
  node.style.blur_sigma = 0;
  node.style.opacity = {1};
  for (Node& child : node.children) make_opaque(child);
}

void read_mask(const Value& layer, Node& node) {
  if (!layer["isMask"].flag()) return;
  const std::string_view type = layer["maskType"].text;
  node.style.mask = type == "LUMINANCE" ? Mask::Luminance : Mask::Alpha;
  if (type == "VECTOR" || type == "OUTLINE" || layer["isMaskOutline"].flag()) make_opaque(node);
}

}  // namespace

Color read_color(const Value& color) {
  const auto channel = [&](std::string_view name, float fallback) {
    return std::clamp(color[name].number(fallback), 0.0F, 1.0F);
  };
  return {channel("r", 0), channel("g", 0), channel("b", 0), channel("a", color ? 1 : 0)};
}

Paints read_paints(const Value& paints, Node& node) {
  Paints result;
  for (const Value& source : paints.items) {
    if (!source["visible"].flag(true)) continue;
    if (std::optional<Paint> paint = read_paint(source, node)) result.push_back(std::move(*paint));
  }
  return result;
}

void read_style(const Value& layer, Node& node) {
  Style& style = node.style;
  const bool is_group = layer["type"].text == "GROUP";
  if (!is_group) {
    style.fills = read_paints(layer[layer["fills"] ? "fills" : "background"], node);
    style.stroke = read_stroke(layer, node);
    style.clips = layer["clipsContent"].flag();
  }
  style.opacity = {std::clamp(layer["opacity"].number(1), 0.0F, 1.0F),
                   bound_id(layer["boundVariables"]["opacity"])};
  style.blend = read_blend(layer["blendMode"], node);
  style.isolated = !node.children.empty() && layer["blendMode"].text == "NORMAL";
  for (const Value& effect : layer["effects"].items) {
    if (effect["visible"].flag(true)) read_effect(effect, node);
  }
  read_mask(layer, node);
}

}  // namespace steadylight::design::figma
