#include "scene/paint/shadows.h"

#include <algorithm>

#include "scene/paint/outline.h"

namespace steadylight::scene {
namespace {

using displaylist::Clip;
using displaylist::Draw;

/// A line has no area of its own to cast a shadow.
bool is_cast_by_content(const Canvas& canvas, const design::Shadow& shadow) {
  if (shadow.cast_by_content || canvas.source.text) return true;
  if (uses_stored_paths(canvas)) return canvas.source.geometry.regions.empty();
  return canvas.source.geometry.kind == design::ShapeKind::Ellipse &&
         canvas.pose.arc.inner_ratio >= 1;
}

bool is_opaque(const design::Paints& paints) {
  return std::any_of(paints.begin(), paints.end(), [](const design::Paint& paint) {
    const auto* color = std::get_if<design::Bound<Color>>(&paint.source);
    return color && color->value.a * paint.opacity >= 1 && paint.blend == BlendMode::Normal;
  });
}

/// The shape with the outer part of its stroke, grown by `spread`.
struct Caster {
  Shape shape;
  /// By how much a shape that cannot be grown must still be.
  float rim = 0;
};

Caster caster_of(Canvas& canvas, const Shape& outline, float spread) {
  const float share = canvas.has_stroke() ? outer_share(canvas.source.style.stroke) : 0;
  const auto stroked = grown_shape(outline, stroke_sides(canvas, share));
  if (stroked) return {*grown_shape(*stroked, all_round(spread))};
  return {outline, canvas.node.look.stroke_width * share + spread};
}

void draw_outer(Canvas& canvas, const Shape& outline, const design::Shadow& shadow, Color color) {
  const Caster caster = caster_of(canvas, outline, shadow.spread);
  const Shape cast = canvas.moved(caster.shape, Transform::translate(shadow.offset));
  const bool has_rim = caster.rim > 0;
  displaylist::Group group{.opacity = has_rim ? color.a : 1,
                           .blur_sigma = canvas.shadow_sigma(shadow)};
  const Look& look = canvas.node.look;
  const bool is_covered =
      is_opaque(look.fills) && (look.strokes.empty() || is_opaque(look.strokes));
  if (!shadow.shows_through && !is_covered)
    group.clip = Clip{caster_of(canvas, outline, 0).shape, true};
  if (has_rim) color.a = 1;
  canvas.drawing.open(std::move(group));
  canvas.drawing.add(Draw{cast, color});
  if (has_rim) canvas.drawing.add(Draw{cast, color, StrokeStyle{.width = 2 * caster.rim}});
  canvas.drawing.close();
}

void draw_inner(Canvas& canvas, const Shape& outline, const design::Shadow& shadow, Color color) {
  const float sigma = canvas.shadow_sigma(shadow);
  const Shape edge = caster_of(canvas, outline, 0).shape;
  const Caster caster = caster_of(canvas, outline, -shadow.spread);
  const Shape hole = canvas.moved(caster.shape, Transform::translate(shadow.offset));
  const bool has_rim = caster.rim < 0;
  Drawing& drawing = canvas.drawing;
  drawing.open({.clip = Clip{edge}, .opacity = has_rim ? color.a : 1, .blur_sigma = sigma});
  if (has_rim) color.a = 1;
  drawing.open({.clip = Clip{hole, true}});
  drawing.add(Draw{bounds_of(edge).grown(3 * sigma + 1), color});
  drawing.close();
  if (has_rim) drawing.add(Draw{hole, color, StrokeStyle{.width = -2 * caster.rim}});
  drawing.close();
}

}  // namespace

void draw_shape_shadows(Canvas& canvas, bool inner) {
  for (const design::Shadow& shadow : canvas.source.style.shadows) {
    if (shadow.inner != inner || is_cast_by_content(canvas, shadow)) continue;
    const Color color = canvas.tree.resolve(canvas.node, shadow.color);
    (inner ? draw_inner : draw_outer)(canvas, outline_of(canvas), shadow, color);
  }
}

std::vector<displaylist::Shadow> content_shadows(Canvas& canvas) {
  std::vector<displaylist::Shadow> shadows;
  for (const design::Shadow& shadow : canvas.source.style.shadows) {
    if (!is_cast_by_content(canvas, shadow)) continue;
    shadows.push_back({.color = canvas.tree.resolve(canvas.node, shadow.color),
                       .offset = shadow.offset,
                       .sigma = canvas.shadow_sigma(shadow),
                       .inner = shadow.inner});
  }
  return shadows;
}

}  // namespace steadylight::scene
