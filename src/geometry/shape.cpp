#include "geometry/shape.h"

#include "base/overloaded.h"
#include "geometry/angles.h"

namespace steadylight {
namespace {

/// The handle length of a cubic that follows a quarter of the unit circle.
constexpr float kQuarterHandle = 0.5522848F;
/// The handle length that rounds a sector's corner, as a share of the length cut from its sides.
constexpr float kSectorCornerHandle = 0.6F;
/// Arcs are cut at multiples of this from their start. One that grows thus keeps all its curves
/// but the last, and only that one's pixels change.
constexpr float kArcStep = 15;

void round_corner(Path& path, Point from, Point corner, Point to, float handle) {
  path.cubic_to(mix(from, corner, handle), mix(to, corner, handle), to);
}

void append_rounded_rect(const RoundedRect& shape, Path& path) {
  const Rect& rect = shape.rect;
  if (!(rect.width() >= 0 && rect.height() >= 0)) return;
  std::array<float, 4> radii = shape.radii;
  for (float& radius : radii) radius = radius > 0 ? radius : 0;
  float fit = 1;
  for (int side = 0; side < 4; ++side) {
    const float needed = radii[side] + radii[(side + 1) % 4];
    if (needed > 0) fit = std::min(fit, (side % 2 == 0 ? rect.width() : rect.height()) / needed);
  }
  const std::array<Point, 4> corners{{{rect.left, rect.top},
                                      {rect.right, rect.top},
                                      {rect.right, rect.bottom},
                                      {rect.left, rect.bottom}}};
  constexpr std::array<Point, 4> kOnward{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  path.move_to(corners[0] + kOnward[0] * (radii[0] * fit));
  for (const int i : {1, 2, 3, 0}) {
    const float radius = radii[i] * fit;
    const Point from = corners[i] - kOnward[(i + 3) % 4] * radius;
    path.line_to(from);
    if (radius > 0)
      round_corner(path, from, corners[i], corners[i] + kOnward[i] * radius, kQuarterHandle);
  }
  path.close();
}

struct Ellipse {
  Point centre;
  Point radii;

  Point stretch(Point unit) const { return {unit.x * radii.x, unit.y * radii.y}; }
  Point at(float degrees) const { return centre + stretch(direction_of(degrees)); }
  float mean_radius() const { return (radii.x + radii.y) / 2; }

  /// Goes on from at(start) to at(end), or the other way along the same curves if `backwards`.
  void trace(Path& path, float start, float end, bool backwards = false) const {
    const int steps = static_cast<int>(std::ceil(std::abs(end - start) / kArcStep));
    const float step = std::copysign(kArcStep, end - start);
    const auto angle = [&](int i) {
      if (backwards) i = steps - i;
      return i == steps ? end : start + step * static_cast<float>(i);
    };
    Point from = direction_of(angle(0));
    for (int i = 0; i < steps; ++i) {
      const Point to = direction_of(angle(i + 1));
      const float sine = cross(from, to);
      const float half_cosine = std::sqrt((1 + dot(from, to)) / 2);
      const float handle = 2.F / 3 * sine / (half_cosine * (1 + half_cosine));
      path.cubic_to(centre + stretch(from + Point{-from.y, from.x} * handle),
                    centre + stretch(to - Point{-to.y, to.x} * handle), centre + stretch(to));
      from = to;
    }
  }
};

void append_sector(const Ellipse& outer, const Ellipse& inner, float start, float sweep,
                   float corner_radius, Path& path) {
  const float end = start + sweep;
  const float thickness = outer.mean_radius() - inner.mean_radius();
  struct Cut {
    float across;   // share of the thickness
    float degrees;  // along the edge, with the sweep's sign
  };
  const auto cut_for = [&](const Ellipse& edge) {
    const float edge_length = edge.mean_radius() * std::abs(sweep) / kDegreesPerRadian;
    const float cut =
        std::min({corner_radius * std::numbers::pi_v<float> / 2, thickness / 2, edge_length / 2});
    return cut > 0 ? Cut{cut / thickness, sweep * cut / edge_length} : Cut{0, 0};
  };
  const Cut out = cut_for(outer);
  const Cut in = cut_for(inner);
  // Each corner joins the side at `side` to the edge, and is tangent to both.
  const auto corner = [&](const Ellipse& edge, Point side, float tip, float cut, bool to_edge) {
    if (cut == 0) return;
    const Point meeting = edge.at(tip + cut);
    const Point along = edge.stretch(direction_of(tip + cut + 90)) * (cut / kDegreesPerRadian);
    const Point side_handle = mix(side, edge.at(tip), kSectorCornerHandle);
    const Point edge_handle = meeting - along * kSectorCornerHandle;
    to_edge ? path.cubic_to(side_handle, edge_handle, meeting)
            : path.cubic_to(edge_handle, side_handle, side);
  };
  const Point first = mix(outer.at(start), inner.at(start), out.across);
  path.move_to(first);
  corner(outer, first, start, out.degrees, true);
  outer.trace(path, start + out.degrees, end - out.degrees);
  corner(outer, mix(outer.at(end), inner.at(end), out.across), end, -out.degrees, false);
  const Point inner_end = mix(inner.at(end), outer.at(end), in.across);
  path.line_to(inner_end);
  if (inner.mean_radius() > 0) {
    corner(inner, inner_end, end, -in.degrees, true);
    inner.trace(path, start + in.degrees, end - in.degrees, true);
    corner(inner, mix(inner.at(start), outer.at(start), in.across), start, in.degrees, false);
  }
  path.close();
}

void append_arc(const Arc& arc, Path& path) {
  if (arc.oval.empty() || !(std::abs(arc.sweep) > 0) || !std::isfinite(arc.start)) return;
  const float start = std::fmod(arc.start, 360.F);
  const float sweep = std::clamp(arc.sweep, -360.F, 360.F);
  const bool whole = std::abs(sweep) == 360;
  const float ratio = arc.inner_ratio > 0 ? arc.inner_ratio : 0;
  const Ellipse outer{arc.oval.centre(), {arc.oval.width() / 2, arc.oval.height() / 2}};
  const Ellipse inner{outer.centre, outer.radii * ratio};
  if (!whole && ratio < 1)
    return append_sector(outer, inner, start, sweep, arc.corner_radius, path);
  path.move_to(outer.at(start));
  outer.trace(path, start, start + sweep);
  if (whole) path.close();
  if (ratio == 0 || ratio >= 1) return;
  path.move_to(inner.at(start + sweep));
  inner.trace(path, start, start + sweep, true);
  path.close();
}

Transform placement(const Glyph& glyph, float font_size) {
  return {font_size, 0, 0, font_size, glyph.position.x, glyph.position.y};
}

}  // namespace

void append_shape(const Shape& shape, Path& path) {
  std::visit(Overloaded{[&](const Rect& rect) { append_rounded_rect({rect}, path); },
                        [&](const RoundedRect& rect) { append_rounded_rect(rect, path); },
                        [&](const Arc& arc) { append_arc(arc, path); },
                        [&](const PathShape& stored) {
                          if (stored.path) path.append(*stored.path);
                        },
                        [&](const GlyphRun& run) {
                          for (const Glyph& glyph : run.glyphs)
                            path.append(*glyph.outline, placement(glyph, run.font_size));
                        }},
             shape);
}

FillRule fill_rule_of(const Shape& shape) {
  const auto* stored = std::get_if<PathShape>(&shape);
  return stored != nullptr ? stored->rule : FillRule::NonZero;
}

Rect bounds_of(const Shape& shape) {
  return std::visit(
      Overloaded{[](const Rect& rect) { return rect; },
                 [](const RoundedRect& rounded) { return rounded.rect; },
                 [](const Arc& arc) { return arc.oval; },
                 [](const PathShape& stored) {
                   return stored.path ? stored.path->bounds() : Rect::none();
                 },
                 [](const GlyphRun& run) {
                   Rect bounds = Rect::none();
                   for (const Glyph& glyph : run.glyphs) {
                     if (glyph.outline->empty()) continue;
                     bounds = bounds.united(
                         placement(glyph, run.font_size).map_bounds(glyph.outline->bounds()));
                   }
                   return bounds;
                 }},
      shape);
}

}  // namespace steadylight
