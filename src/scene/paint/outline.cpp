#include "scene/paint/outline.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace steadylight::scene {
namespace {

Transform stretch_to_body(const Canvas& canvas) {
  const Size size = canvas.node.look.size;
  const Size stored = canvas.tree.document().habits().keeps_path_size ? canvas.node.drawn_size()
                                                                      : canvas.source.size;
  // Layout may be off by float rounding, which is no reason to copy a path.
  const auto ratio = [](float now, float designed) {
    return designed > 0 && std::abs(now - designed) > 0.01F ? now / designed : 1;
  };
  return Transform::scale(ratio(size.width, stored.width), ratio(size.height, stored.height));
}

template <typename Parts, typename ShapeOf>
Shape join_paths(Canvas& canvas, const Parts& parts, ShapeOf shape_of) {
  if (parts.empty()) return Rect{};
  if (parts.size() == 1) return fitted(canvas, shape_of(parts.front()));
  const Transform stretch = stretch_to_body(canvas);
  Path& path = canvas.new_path();
  for (const auto& part : parts) path.append(*shape_of(part).path, stretch);
  return canvas.shared_path(shape_of(parts.front()).rule);
}

Rect grown_rect(const Rect& rect, const design::Sides<float>& by) {
  Rect grown{rect.left - by.left, rect.top - by.top, rect.right + by.right,
             rect.bottom + by.bottom};
  grown.right = std::max(grown.right, grown.left);
  grown.bottom = std::max(grown.bottom, grown.top);
  return grown;
}

/// As they are drawn, so that boxes made from this one run parallel to it.
std::array<float, 4> fitted_radii(const Rect& box, std::array<float, 4> radii) {
  float factor = 1;
  for (std::size_t i = 0; i < radii.size(); ++i) {
    const float side = i % 2 == 0 ? box.width() : box.height();
    const float needed = radii[i] + radii[(i + 1) % radii.size()];
    if (needed > 0) factor = std::min(factor, std::max(side, 0.0F) / needed);
  }
  for (float& radius : radii) radius *= factor;
  return radii;
}

}  // namespace

bool is_whole_ellipse(const Arc& arc) {
  return arc.inner_ratio == 0 && std::abs(arc.sweep) >= 360;
}

bool is_curve(const Canvas& canvas) {
  return canvas.source.geometry.kind == design::ShapeKind::Ellipse &&
         canvas.pose.arc.inner_ratio >= 1;
}

bool uses_stored_paths(const Canvas& canvas) {
  const design::Geometry& geometry = canvas.source.geometry;
  if (geometry.kind != design::ShapeKind::Ellipse)
    return geometry.kind == design::ShapeKind::Vector;
  const bool follows_layout = !canvas.tree.document().habits().keeps_path_size ||
                              canvas.node.drawn_size() == canvas.source.size;
  const bool is_whole = follows_layout && is_whole_ellipse(geometry.arc);
  const bool has_paths = !geometry.regions.empty() || !geometry.stroke_outlines.empty();
  return has_paths && !is_whole && !canvas.pose.builds_arc && canvas.pose.arc == geometry.arc;
}

Shape fitted(Canvas& canvas, const PathShape& stored) {
  return canvas.moved(stored, stretch_to_body(canvas));
}

Shape joined(Canvas& canvas, std::span<const PathShape> stored) {
  return join_paths(canvas, stored, std::identity());
}

Shape outline_of(Canvas& canvas) {
  const design::Geometry& geometry = canvas.source.geometry;
  if (uses_stored_paths(canvas)) {
    return join_paths(canvas, geometry.regions,
                      [](const design::Region& part) -> const PathShape& { return part.shape; });
  }
  if (geometry.kind == design::ShapeKind::Box) {
    return grown_box(canvas.pose.body, canvas.node.look.radii, {});
  }
  Arc arc = canvas.pose.arc;
  arc.oval = canvas.pose.body;
  return arc;
}

Shape grown_box(const Rect& box, const std::array<float, 4>& radii,
                const design::Sides<float>& by) {
  const Rect rect = grown_rect(box, by);
  if (radii == std::array<float, 4>{}) return rect;
  RoundedRect grown{rect, fitted_radii(box, radii)};
  const std::array<float, 4> sides{by.left, by.top, by.right, by.bottom};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const float first = sides[i];
    const float second = sides[(i + 1) % sides.size()];
    // Between sides of two weights the thinner counts, unless it has none.
    const float growth = first == 0 || second == 0 ? first + second : std::min(first, second);
    if (grown.radii[i] > 0) grown.radii[i] = std::max(grown.radii[i] + growth, 0.0F);
  }
  return grown;
}

void append_shrunk_box(const Rect& box, const std::array<float, 4>& radii,
                       const design::Sides<float>& by, Path& path) {
  const Rect rect = grown_rect(box, {-by.left, -by.top, -by.right, -by.bottom});
  const std::array<float, 4> fitting = fitted_radii(box, radii);
  const std::array<Point, 4> tips{{{rect.left, rect.top},
                                   {rect.right, rect.top},
                                   {rect.right, rect.bottom},
                                   {rect.left, rect.bottom}}};
  const std::array<Point, 4> insets{
      {{by.left, by.top}, {by.right, by.top}, {by.right, by.bottom}, {by.left, by.bottom}}};
  for (const std::size_t i : {0, 3, 2, 1}) {
    constexpr float kQuarterHandle = 0.5522848F;
    const Point inward = rect.centre() - tips[i];
    const auto cut = [&](float inset, float towards) {
      return std::copysign(std::clamp(fitting[i] - inset, 0.0F, 2 * std::abs(towards)), towards);
    };
    Point from = tips[i] + Point{0, cut(insets[i].y, inward.y)};
    Point to = tips[i] + Point{cut(insets[i].x, inward.x), 0};
    if (i % 2 == 0) std::swap(from, to);
    i == 0 ? path.move_to(from) : path.line_to(from);
    path.cubic_to(mix(from, tips[i], kQuarterHandle), mix(to, tips[i], kQuarterHandle), to);
  }
  path.close();
}

std::optional<Shape> grown_shape(const Shape& shape, const design::Sides<float>& by) {
  if (const auto* rect = std::get_if<Rect>(&shape)) return grown_rect(*rect, by);
  if (const auto* box = std::get_if<RoundedRect>(&shape))
    return grown_box(box->rect, box->radii, by);
  const auto* arc = std::get_if<Arc>(&shape);
  if (!arc || !is_whole_ellipse(*arc)) return std::nullopt;
  return Arc{.oval = grown_rect(arc->oval, by), .start = arc->start, .sweep = arc->sweep};
}

design::Sides<float> all_round(float length) {
  return {length, length, length, length};
}

design::Sides<float> stroke_sides(const Canvas& canvas, float factor) {
  const auto& sides = canvas.source.style.stroke.sides;
  if (!sides || canvas.node.restyled(&StyleOverrides::stroke_width)) {
    return all_round(canvas.node.look.stroke_width * factor);
  }
  return {sides->left * factor, sides->top * factor, sides->right * factor, sides->bottom * factor};
}

float outer_share(const design::Stroke& stroke) {
  if (stroke.align == design::StrokeAlign::Centre) return 0.5F;
  return stroke.align == design::StrokeAlign::Outside ? 1 : 0;
}

}  // namespace steadylight::scene
