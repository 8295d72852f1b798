#include "scene/motion/look.h"

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

#include "geometry/angles.h"
#include "scene/motion/easing.h"

namespace steadylight::scene {
namespace {

using Stops = std::vector<design::GradientStop>;
using Radii = std::array<float, 4>;

float between(float from, float to, float t) {
  return from + (to - from) * t;
}

float length_between(float from, float to, float t) {
  return std::max(between(from, to, t), 0.0F);
}

float share_between(float from, float to, float t) {
  return std::clamp(between(from, to, t), 0.0F, 1.0F);
}

/// With premultiplied alpha, so that the hue of a clear colour does not show.
Color between(Color from, Color to, float t) {
  if (from == to) return to;
  t = std::clamp(t, 0.0F, 1.0F);
  const float alpha = between(from.a, to.a, t);
  const float weight = alpha > 0 ? to.a * t / alpha : t;
  return {between(from.r, to.r, weight), between(from.g, to.g, weight),
          between(from.b, to.b, weight), alpha};
}

Radii between(const Radii& from, Radii to, float t) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = length_between(from[i], to[i], t);
  return to;
}

Arc between(const Arc& from, const Arc& to, float t) {
  return {.start = between(from.start, to.start, t),
          .sweep = between(from.sweep, to.sweep, t),
          .inner_ratio = share_between(from.inner_ratio, to.inner_ratio, t),
          .corner_radius = length_between(from.corner_radius, to.corner_radius, t)};
}

Stops between(const Stops& from, Stops to, float t) {
  if (from.size() != to.size()) return t < 0.5F ? from : to;
  for (std::size_t i = 0; i < to.size(); ++i) {
    to[i].position = between(from[i].position, to[i].position, std::clamp(t, 0.0F, 1.0F));
    to[i].color.value = between(from[i].color.value, to[i].color.value, t);
  }
  return to;
}

design::SizedVector between(const design::SizedVector& from, const design::SizedVector& to,
                            float t) {
  return {mix(from.per_width, to.per_width, t), mix(from.per_height, to.per_height, t)};
}

void mix_paints(const design::Paints& from, float t, design::Paints& paints) {
  if (!can_mix(from, paints)) return;
  for (std::size_t i = 0; i < paints.size(); ++i) {
    paints[i].opacity = share_between(from[i].opacity, paints[i].opacity, t);
    if (auto* color = std::get_if<design::Bound<Color>>(&paints[i].source)) {
      color->value = between(std::get<design::Bound<Color>>(from[i].source).value, color->value, t);
    } else if (auto* gradient = std::get_if<design::GradientPaint>(&paints[i].source)) {
      const auto& old = std::get<design::GradientPaint>(from[i].source);
      gradient->origin = between(old.origin, gradient->origin, t);
      gradient->x_axis = between(old.x_axis, gradient->x_axis, t);
      gradient->y_axis = between(old.y_axis, gradient->y_axis, t);
      gradient->stops = between(old.stops, std::move(gradient->stops), t);
    }
  }
}

Point middle_of(Size size) {
  return Rect::of(size).centre();
}

float rotation_of(const Transform& placement) {
  return angle_of({placement.a, placement.b});
}

/// The scale, skew and flip that are left without the rotation and the translation.
Transform stretch_of(const Transform& placement) {
  return Transform::rotate(-rotation_of(placement)) *
         Transform{placement.a, placement.b, placement.c, placement.d};
}

/// The centre moves in a straight line, and the node turns about it the short way.
Transform placement_between(const Look& from, const Look& to, Size size, float t) {
  const Transform& p = from.placement;
  const Transform& q = to.placement;
  if (p.a == q.a && p.b == q.b && p.c == q.c && p.d == q.d) {
    return {q.a, q.b, q.c, q.d, between(p.tx, q.tx, t), between(p.ty, q.ty, t)};
  }
  const float turn = std::remainder(rotation_of(q) - rotation_of(p), 360.0F);
  const Transform old = stretch_of(p);
  const Transform next = stretch_of(q);
  const Point centre = mix(p.map(middle_of(from.size)), q.map(middle_of(to.size)), t);
  return Transform::translate(centre) * Transform::rotate(rotation_of(p) + turn * t) *
         Transform{between(old.a, next.a, t), 0, between(old.c, next.c, t),
                   between(old.d, next.d, t)} *
         Transform::translate(-middle_of(size));
}

/// The value that a timeline has at one moment.
struct Sampler {
  const design::Timeline& timeline;
  float fraction;

  template <typename Value>
  Value operator()(Value from, const Value& to) const {
    float since = 0;
    const auto segment = [&](const Value& end, float until, const design::Bezier& easing) {
      const float t = until > since ? (fraction - since) / (until - since) : 1;
      return between(from, end, ease(easing, t));
    };
    for (const design::Keyframe& keyframe : timeline.keyframes) {
      const auto* value = std::get_if<Value>(&keyframe.value);
      if (!value) continue;
      if (fraction <= keyframe.fraction) return segment(*value, keyframe.fraction, keyframe.easing);
      from = *value;
      since = keyframe.fraction;
    }
    return segment(to, 1, timeline.last_easing);
  }
};

/// `place` is what follows "fills." or "strokes.": the paint's index, and its kind.
void sample_paint(const Sampler& sample, std::string_view place, const design::Paints& from,
                  const design::Paints& to, design::Paints& paints) {
  std::size_t i = paints.size();
  std::from_chars(place.data(), place.data() + place.size(), i);
  if (i >= paints.size() || !can_mix(from, to)) return;
  using Solid = design::Bound<Color>;
  if (auto* color = std::get_if<Solid>(&paints[i].source)) {
    color->value =
        sample(std::get<Solid>(from[i].source).value, std::get<Solid>(to[i].source).value);
  } else if (auto* gradient = std::get_if<design::GradientPaint>(&paints[i].source)) {
    gradient->stops = sample(std::get<design::GradientPaint>(from[i].source).stops,
                             std::get<design::GradientPaint>(to[i].source).stops);
  }
}

void sample_radii(const Sampler& sample, const Look& from, const Look& to, Look& look) {
  constexpr std::array<std::string_view, 4> kCorners{"topLeftRadius", "topRightRadius",
                                                     "bottomRightRadius", "bottomLeftRadius"};
  const std::string& property = sample.timeline.property;
  const bool all = property == "cornerRadius";
  const auto& keyframes = sample.timeline.keyframes;
  if (all && !keyframes.empty() && std::holds_alternative<Radii>(keyframes.front().value)) {
    look.radii = sample(from.radii, to.radii);
    return;
  }
  for (std::size_t i = 0; i < kCorners.size(); ++i) {
    if (all || property == kCorners[i]) {
      look.radii[i] = std::max(sample(from.radii[i], to.radii[i]), 0.0F);
    }
  }
}

}  // namespace

bool can_mix(const design::Paints& from, const design::Paints& to) {
  return std::equal(from.begin(), from.end(), to.begin(), to.end(),
                    [](const design::Paint& old, const design::Paint& next) {
                      if (old.source.index() != next.source.index()) return false;
                      if (old.blend != next.blend) return false;
                      if (const auto* p = std::get_if<design::GradientPaint>(&old.source)) {
                        const auto& q = std::get<design::GradientPaint>(next.source);
                        return p->kind == q.kind && p->stops.size() == q.stops.size();
                      }
                      return !std::holds_alternative<design::ImagePaint>(old.source) ||
                             old.source == next.source;
                    });
}

void mix_from(const Look& from, float progress, Look& look) {
  const Size size{length_between(from.size.width, look.size.width, progress),
                  length_between(from.size.height, look.size.height, progress)};
  look.placement = placement_between(from, look, size, progress);
  look.size = size;
  look.opacity = share_between(from.opacity, look.opacity, progress);
  look.radii = between(from.radii, look.radii, progress);
  look.stroke_width = length_between(from.stroke_width, look.stroke_width, progress);
  look.arc = between(from.arc, look.arc, progress);
  mix_paints(from.fills, progress, look.fills);
  mix_paints(from.strokes, progress, look.strokes);
}

void apply_timeline(const design::Timeline& timeline, float fraction, const Look& from,
                    const Look& to, Look& look) {
  const Sampler sample{timeline, fraction};
  const std::string_view property = timeline.property;
  if (property == "x") {
    look.placement.tx = sample(from.placement.tx, to.placement.tx);
  } else if (property == "y") {
    look.placement.ty = sample(from.placement.ty, to.placement.ty);
  } else if (property == "width") {
    look.size.width = std::max(sample(from.size.width, to.size.width), 0.0F);
  } else if (property == "height") {
    look.size.height = std::max(sample(from.size.height, to.size.height), 0.0F);
  } else if (property == "opacity") {
    look.opacity = std::clamp(sample(from.opacity, to.opacity), 0.0F, 1.0F);
  } else if (property == "rotation") {
    // Keyframes count anticlockwise, as Figma does.
    const float angle = -sample(-rotation_of(from.placement), -rotation_of(to.placement));
    const Point middle = middle_of(look.size);
    look.placement = Transform::translate(look.placement.map(middle)) * Transform::rotate(angle) *
                     stretch_of(look.placement) * Transform::translate(-middle);
  } else if (property == "strokeWeight") {
    look.stroke_width = std::max(sample(from.stroke_width, to.stroke_width), 0.0F);
  } else if (property == "arcData") {
    look.arc = sample(from.arc, to.arc);
  } else if (property.starts_with("fills.")) {
    sample_paint(sample, property.substr(6), from.fills, to.fills, look.fills);
  } else if (property.starts_with("strokes.")) {
    sample_paint(sample, property.substr(8), from.strokes, to.strokes, look.strokes);
  } else {
    sample_radii(sample, from, to, look);
  }
}

}  // namespace steadylight::scene
