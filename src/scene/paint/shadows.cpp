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
  return is_curve(canvas);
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

Caster cast_by(Canvas& canvas, const Shape& outline, float spread, Point offset) {
  Caster caster = caster_of(canvas, outline, spread);
  caster.shape = canvas.moved(caster.shape, Transform::translate(offset));
  return caster;
}

/// Opens a group that shows only what lies within the caster, or outside it.
void open_cut(Drawing& drawing, const Caster& caster, bool outside, const Rect& extent) {
  if (caster.rim == 0) return drawing.open({.clip = Clip{caster.shape, outside}});
  const auto shade = [](bool shown) { return shown ? Color{1, 1, 1, 1} : Color{0, 0, 0, 1}; };
  drawing.open({.mask = displaylist::MaskMode::Luminance});
  drawing.open({});
  drawing.add(Draw{extent, shade(outside)});
  drawing.add(Draw{caster.shape, shade(!outside)});
  drawing.add(Draw{caster.shape, shade(outside != (caster.rim > 0)),
                   StrokeStyle{.width = 2 * std::abs(caster.rim)}});
  drawing.close();
}

void draw_shadow(Canvas& canvas, const design::Shadow& shadow) {
  const Shape outline = outline_of(canvas);
  const Caster edge = caster_of(canvas, outline, 0);
  const Caster cast =
      cast_by(canvas, outline, shadow.inner ? -shadow.spread : shadow.spread, shadow.offset);
  const Color color = canvas.tree.resolve(canvas.node, shadow.color);
  const design::Habits& habits = canvas.tree.document().habits();
  const float extra = habits.extra_shadow_sigma / canvas.tree.output_scale();
  const float sigma = shadow.sigma > 0 ? shadow.sigma + extra : 0;
  const float spikes = StrokeStyle{}.miter_limit * std::max(edge.rim, cast.rim);
  const Rect extent = bounds_of(edge.shape)
                          .united(bounds_of(cast.shape))
                          .grown(spikes + kSigmasOfReach * sigma + 1);
  const Look& look = canvas.node.look;
  const bool is_covered = !habits.cuts_covered_shadows && is_opaque(look.fills) &&
                          (look.strokes.empty() || is_opaque(look.strokes));
  const bool is_cut = shadow.inner || !(shadow.shows_through || is_covered);

  Drawing& drawing = canvas.drawing;
  const bool blends = shadow.blend != BlendMode::Normal;
  if (blends) drawing.open({.blend = shadow.blend});
  if (is_cut) open_cut(drawing, edge, !shadow.inner, extent);
  if (sigma > 0) drawing.open({.blur_sigma = sigma});
  if (shadow.inner || cast.rim != 0) {
    open_cut(drawing, cast, shadow.inner, extent);
    drawing.add(Draw{extent, color});
    drawing.close();
  } else {
    drawing.add(Draw{cast.shape, color});
  }
  if (sigma > 0) drawing.close();
  if (is_cut) drawing.close();
  if (blends) drawing.close();
}

}  // namespace

void draw_shape_shadows(Canvas& canvas, bool inner) {
  for (const design::Shadow& shadow : canvas.source.style.shadows) {
    if (shadow.inner == inner && !is_cast_by_content(canvas, shadow)) draw_shadow(canvas, shadow);
  }
}

std::vector<displaylist::Shadow> content_shadows(Canvas& canvas) {
  std::vector<displaylist::Shadow> shadows;
  for (const design::Shadow& shadow : canvas.source.style.shadows) {
    if (!is_cast_by_content(canvas, shadow)) continue;
    shadows.push_back({.color = canvas.tree.resolve(canvas.node, shadow.color),
                       .offset = shadow.offset,
                       .sigma = shadow.sigma,
                       .inner = shadow.inner});
  }
  return shadows;
}

}  // namespace steadylight::scene
