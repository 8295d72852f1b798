#include <cmath>

#include "design/figma/layer.h"
#include "design/reading.h"
#include "geometry/angles.h"

namespace steadylight::design::figma {
namespace {

std::optional<ShapeKind> shape_kind(const Value& type) {
  using enum ShapeKind;
  return type.choose<std::optional<ShapeKind>>({{"FRAME", Box},
                                                {"GROUP", Box},
                                                {"RECTANGLE", Box},
                                                {"INSTANCE", Box},
                                                {"COMPONENT", Box},
                                                {"COMPONENT_SET", Box},
                                                {"SECTION", Box},
                                                {"WIDGET", Box},
                                                {"ELLIPSE", Ellipse},
                                                {"VECTOR", Vector},
                                                {"LINE", Vector},
                                                {"STAR", Vector},
                                                {"REGULAR_POLYGON", Vector},
                                                {"BOOLEAN_OPERATION", Vector}},
                                               std::nullopt);
}

/// Returns whether any corner is round.
bool read_radii(const Value& layer, Geometry& geometry) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kVariableNames{
      {{"topLeftRadius", "RECTANGLE_TOP_LEFT_CORNER_RADIUS"},
       {"topRightRadius", "RECTANGLE_TOP_RIGHT_CORNER_RADIUS"},
       {"bottomRightRadius", "RECTANGLE_BOTTOM_RIGHT_CORNER_RADIUS"},
       {"bottomLeftRadius", "RECTANGLE_BOTTOM_LEFT_CORNER_RADIUS"}}};
  const Value& bound = layer["boundVariables"];
  const Value& radii = layer["rectangleCornerRadii"];
  const float uniform = layer["cornerRadius"].number();
  bool round = false;
  for (std::size_t i = 0; i < geometry.radii.size(); ++i) {
    std::string variable = bound_id(bound[kVariableNames[i][0]]);
    if (variable.empty()) variable = bound_id(bound["rectangleCornerRadii"][kVariableNames[i][1]]);
    if (variable.empty()) variable = bound_id(bound["cornerRadius"]);
    geometry.radii[i] = {std::max(0.0F, radii.at(i).number(uniform)), std::move(variable)};
    round = round || geometry.radii[i].value > 0;
  }
  return round;
}

/// Returns whether the arc is a whole ellipse.
bool read_arc(const Value& layer, Arc& arc) {
  const Value& data = layer["arcData"];
  arc.start = data["startingAngle"].number() * kDegreesPerRadian;
  arc.sweep = data ? data["endingAngle"].number() * kDegreesPerRadian - arc.start : 360;
  arc.inner_ratio = data["innerRadius"].number();
  arc.corner_radius = layer["cornerRadius"].number();
  if (std::abs(arc.sweep) < 359.99F) return false;
  arc.sweep = 360;
  return arc.inner_ratio == 0;
}

void read_regions(const Value& layer, Node& node) {
  for (const Value& source : layer["fillGeometry"].items) {
    Region region{read_path(source)};
    const Value& id = source["overrideID"];
    const Value& fills =
        id ? layer["fillOverrideTable"][fmt::format("{}", id.scalar)]["fills"] : kNull;
    if (fills) region.fills = read_paints(fills, node);
    node.geometry.regions.push_back(std::move(region));
  }
}

void read_stroke_outlines(const Value& layer, Node& node) {
  if (node.style.stroke.paints.empty()) return;
  for (const Value& source : layer["strokeGeometry"].items) {
    node.geometry.stroke_outlines.push_back(read_path(source));
  }
}

void read_vector(const Value& layer, Node& node) {
  Geometry& geometry = node.geometry;
  read_regions(layer, node);
  read_stroke_outlines(layer, node);
  if (geometry.regions.empty()) node.style.stroke.align = StrokeAlign::Centre;
  if (node.style.stroke.paints.empty() || !geometry.stroke_outlines.empty()) return;

  if (layer["strokeCap"].text.find('_') != std::string_view::npos) {
    note_undrawn(node, "arrowheads without their path (fetch the file with geometry=paths)");
  }
  for (const Region& region : geometry.regions) geometry.centre_lines.push_back(region.shape);
  if (geometry.regions.empty() && layer["type"].text == "LINE") {
    auto line = std::make_shared<Path>();
    line->line_to({node.size.width, 0});
    geometry.centre_lines.push_back({std::move(line)});
  }
}

}  // namespace

void read_geometry(const Value& layer, Node& node) {
  if (node.text) return;
  Geometry& geometry = node.geometry;
  const std::optional<ShapeKind> kind = shape_kind(layer["type"]);
  if (!kind) note_undrawn(node, fmt::format("a layer of type {}", layer["type"].text));
  geometry.kind = kind.value_or(ShapeKind::Vector);

  // What we can build ourselves resizes without distortion, and draws faster than a path.
  bool is_plain = geometry.kind != ShapeKind::Vector;
  bool needs_path = layer["prefersStoredPaths"].flag();
  if (geometry.kind == ShapeKind::Box) {
    const bool is_smooth = read_radii(layer, geometry) && layer["cornerSmoothing"].number() != 0;
    if (is_smooth && layer["fillGeometry"].items.empty()) {
      note_undrawn(node, "corner smoothing without its path (fetch the file with geometry=paths)");
    }
    needs_path |= is_smooth;
  } else if (geometry.kind == ShapeKind::Ellipse) {
    needs_path |= !read_arc(layer, geometry.arc);
  }
  if (needs_path && !layer["fillGeometry"].items.empty()) {
    is_plain = false;
    if (geometry.kind == ShapeKind::Box) geometry.kind = ShapeKind::Vector;
  }
  if (!is_plain) {
    read_vector(layer, node);
  } else if (!node.style.stroke.style.dashes.empty()) {
    read_stroke_outlines(layer, node);
  }
  if (kind == ShapeKind::Vector && !layer["relativeTransform"] && geometry.regions.empty() &&
      geometry.centre_lines.empty() && geometry.stroke_outlines.empty()) {
    note_undrawn(node, "a shape without its path (fetch the file with geometry=paths)");
  }
}

}  // namespace steadylight::design::figma
