#include <algorithm>
#include <array>
#include <cmath>

#include "design/figma/layer.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

/// The members of `boundVariables` that are read, here or elsewhere, or that change no picture.
constexpr auto kKnownBindings = std::to_array<std::string_view>({"size",
                                                                 "width",
                                                                 "height",
                                                                 "minWidth",
                                                                 "maxWidth",
                                                                 "minHeight",
                                                                 "maxHeight",
                                                                 "itemSpacing",
                                                                 "counterAxisSpacing",
                                                                 "gridRowGap",
                                                                 "gridColumnGap",
                                                                 "paddingLeft",
                                                                 "paddingTop",
                                                                 "paddingRight",
                                                                 "paddingBottom",
                                                                 "strokeWeight",
                                                                 "individualStrokeWeights",
                                                                 "cornerRadius",
                                                                 "rectangleCornerRadii",
                                                                 "topLeftRadius",
                                                                 "topRightRadius",
                                                                 "bottomLeftRadius",
                                                                 "bottomRightRadius",
                                                                 "visible",
                                                                 "opacity",
                                                                 "characters",
                                                                 "fontFamily",
                                                                 "fontSize",
                                                                 "fontStyle",
                                                                 "fontWeight",
                                                                 "letterSpacing",
                                                                 "lineHeight",
                                                                 "paragraphSpacing",
                                                                 "paragraphIndent",
                                                                 "fills",
                                                                 "strokes",
                                                                 "textRangeFills",
                                                                 "effects",
                                                                 "componentProperties",
                                                                 "layoutGrids"});

void bind_layout(const Value& layer, const Value& bound, Node& node) {
  const auto bind_named = [&](Field field, std::string_view name) {
    bind(bound[name], {field, 0, {}, layer[name].number()}, node);
  };
  const auto either = [](const Value& a, const Value& b) -> const Value& { return a ? a : b; };
  bind(either(bound["size"]["x"], bound["width"]), {Field::Width, 0, {}, node.size.width}, node);
  bind(either(bound["size"]["y"], bound["height"]), {Field::Height, 0, {}, node.size.height}, node);
  const auto is_size = [](const Binding& one) {
    return one.field == Field::Width || one.field == Field::Height;
  };
  const auto is_free = [](const Node& child) { return child.layout.absolute; };
  if (node.layout.drawn_width && std::ranges::any_of(node.bindings, is_size) &&
      std::ranges::any_of(node.children, is_free)) {
    note_undrawn(node, "constraints within a rotated frame whose size follows a variable");
  }
  bind_named(Field::MinWidth, "minWidth");
  bind_named(Field::MinHeight, "minHeight");
  bind_named(Field::MaxWidth, "maxWidth");
  bind_named(Field::MaxHeight, "maxHeight");
  const Layout& layout = node.layout;
  if (layout.grid) {
    bind_named(Field::Gap, "gridColumnGap");
    bind_named(Field::LineGap, "gridRowGap");
    return;
  }
  if (layout.justify_content != Distribute::Between) bind_named(Field::Gap, "itemSpacing");
  if (layout.wrap == Wrap::None || layout.align_content == Distribute::Between) return;
  const bool has_own = !std::isnan(layer["counterAxisSpacing"].number(NAN));
  bind_named(Field::LineGap, has_own ? "counterAxisSpacing" : "itemSpacing");
}

void bind_stroke(const Value& bound, Node& node) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kSides{
      {{"left", "BORDER_LEFT_WEIGHT"},
       {"top", "BORDER_TOP_WEIGHT"},
       {"right", "BORDER_RIGHT_WEIGHT"},
       {"bottom", "BORDER_BOTTOM_WEIGHT"}}};
  const Stroke& stroke = node.style.stroke;
  if (stroke.paints.empty()) return;
  std::array<std::string, 4> ids;
  for (std::size_t side = 0; side < ids.size(); ++side) {
    for (const std::string_view name : kSides[side]) {
      if (ids[side].empty()) ids[side] = bound_id(bound["individualStrokeWeights"][name]);
    }
    if (ids[side].empty() && !stroke.sides) ids[side] = bound_id(bound["strokeWeight"]);
  }
  if (ids == std::array<std::string, 4>()) return;
  const Geometry& geometry = node.geometry;
  const bool is_vector = geometry.kind == ShapeKind::Vector;
  const float all = stroke.style.width;
  if (std::ranges::count(ids, ids[0]) == std::ssize(ids)) {
    if (is_vector && geometry.regions.empty() && node.size.height != 0) {
      return note_undrawn(node, "a variable for the stroke weight of an open path");
    }
    return node.bindings.push_back({Field::StrokeWeight, 0, ids[0], all});
  }
  if (is_vector) return note_undrawn(node, "a variable for one side of a stored stroke");
  const Sides<float> sides = stroke.sides.value_or(Sides<float>{all, all, all, all});
  const std::array weights{sides.left, sides.top, sides.right, sides.bottom};
  for (std::size_t side = 0; side < ids.size(); ++side) {
    if (!ids[side].empty())
      node.bindings.push_back({Field::SideWeight, side, ids[side], weights[side]});
  }
}

/// Older responses name a colour's variable only on the layer.
void bind_colors(const Value& variables, const Value& sources, Paints& paints) {
  if (variables.items.size() != paints.size() || sources.items.size() != paints.size()) return;
  for (std::size_t i = 0; i < paints.size(); ++i) {
    auto* color = std::get_if<Bound<Color>>(&paints[i].source);
    if (color && color->variable.empty()) color->variable = bound_id(variables.at(i));
  }
}

bool binds_radius(const Value& entry) {
  const bool is_radius = entry.key.ends_with("Radius") || entry.key == "rectangleCornerRadii";
  return is_radius && !entry.items.empty();
}

}  // namespace

void bind(const Value& entry, Binding binding, Node& node) {
  if (!entry) return;
  binding.variable = bound_id(entry);
  if (!binding.variable.empty()) node.bindings.push_back(std::move(binding));
}

void read_bindings(const Value& layer, Node& node) {
  const Value& bound = layer["boundVariables"];
  if (bound.items.empty()) return;
  bind_layout(layer, bound, node);
  bind_stroke(bound, node);
  if (!node.text) bind_colors(bound["fills"], layer["fills"], node.style.fills);
  bind_colors(bound["strokes"], layer["strokes"], node.style.stroke.paints);
  for (const Value& entry : bound.items) {
    if (std::ranges::find(kKnownBindings, entry.key) == kKnownBindings.end()) {
      note_undrawn(node, fmt::format("a variable for {}", entry.key));
    } else if (binds_radius(entry) && node.geometry.kind != ShapeKind::Box) {
      note_undrawn(node, "a variable for smoothed corners, or for those of a vector or an arc");
    }
  }
}

}  // namespace steadylight::design::figma
