#include "design/figma/layer.h"

#include <algorithm>

#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

bool is_one_of(std::string_view type, std::initializer_list<std::string_view> types) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

/// A file that was fetched without geometry has only the boxes on the canvas.
void read_box(const Value& layer, const Value& parent, Node& node) {
  const Value& box = layer["absoluteBoundingBox"];
  const Value& size = layer["size"];
  node.size = {std::max(0.0F, size["x"].number(box["width"].number())),
               std::max(0.0F, size["y"].number(box["height"].number()))};
  Transform placement = read_matrix(layer["relativeTransform"]);
  if (!layer["relativeTransform"]) {
    placement = Transform::translate(read_point(box) - read_point(parent["absoluteBoundingBox"]));
    if (layer["rotation"].number() != 0) {
      note_undrawn(node, "a rotation without its matrix (fetch the file with geometry=paths)");
    }
  }
  const Point offset{placement.tx, placement.ty};
  placement.tx = placement.ty = 0;
  const Rect bounds = placement.map_bounds(Rect::of(node.size));
  const Point corner{bounds.left, bounds.top};
  node.transform = Transform::translate(-corner) * placement;
  node.designed_box = Rect::of(bounds.size(), corner + offset);
}

/// A page has no size of its own: it is drawn as the box about its layers.
Node build_page(Node node) {
  Rect bounds = Rect::none();
  for (const Node& child : node.children) {
    if (child.visible.value) bounds = bounds.united(child.designed_box);
  }
  if (bounds.empty()) bounds = {};
  const Point corner{bounds.left, bounds.top};
  for (Node& child : node.children) {
    Rect& box = child.designed_box;
    box = Rect::of(box.size(), Point{box.left, box.top} - corner);
    child.layout.margin = {.left = box.left, .top = box.top};
  }
  node.size = bounds.size();
  node.designed_box = Rect::of(node.size);
  node.layout.width = Length::points(node.size.width);
  node.layout.height = Length::points(node.size.height);
  return node;
}

}  // namespace

bool is_drawn(std::string_view type) {
  return !is_one_of(type, {"SLICE", "VARIABLE", "VARIABLE_SET"});
}

bool draws_children(std::string_view type) {
  return type != "BOOLEAN_OPERATION" && type != "TEXT";
}

Point read_point(const Value& point) {
  return {point["x"].number(), point["y"].number()};
}

Transform read_matrix(const Value& rows) {
  const Value& x = rows.at(0);
  const Value& y = rows.at(1);
  return {x.at(0).number(1), y.at(0).number(), x.at(1).number(),
          y.at(1).number(1), x.at(2).number(), y.at(2).number()};
}

std::string bound_id(const Value& entry) {
  return std::string((entry.kind == Value::Kind::Array ? entry.at(0) : entry)["id"].text);
}

void inherit_modes(const Value& ancestor, Node& root) {
  if (root.component && root.component->id == root.id) return;
  for (const Value& mode : ancestor["explicitVariableModes"].items) {
    root.modes.emplace(mode.key, mode.text);
  }
}

Node build_node(const Value& layer, const Value& parent, std::vector<Node> children) {
  const std::string_view type = layer["type"].text;
  Node node;
  node.id = layer["id"].text;
  node.name = layer["name"].text;
  if (!layer["sectionContentsHidden"].flag()) node.children = std::move(children);
  inherit_modes(layer, node);
  if (type == "CANVAS") return build_page(std::move(node));

  if (parent) {
    node.visible = {layer["visible"].flag(true), bound_id(layer["boundVariables"]["visible"])};
  }
  read_box(layer, parent, node);
  if (type == "TEXT") read_text(layer, node);
  read_style(layer, node);
  read_geometry(layer, node);
  read_behavior(layer, node);
  read_stack(layer, node);
  read_placement(layer, parent, node);
  read_bindings(layer, node);
  note_the_rest(layer, parent, node);
  return node;
}

std::optional<View> view_of_layer(Place& layer, const Place& parent, Components& components) {
  layer.depth = parent.depth + 1;
  layer.internal = layer.internal || parent.internal;
  NodeBudget::check(parent.depth, 0);

  const bool is_component = layer.type == "COMPONENT";
  const bool is_variant = is_component && parent.type == "COMPONENT_SET";
  const bool on_top = is_one_of(parent.type, {"", "CANVAS", "SECTION"});
  const bool gathers = is_one_of(layer.type, {"CANVAS", "SECTION", "COMPONENT_SET"});
  if (is_component) components.add(layer.id, layer.name, is_variant ? parent.name : "");
  const bool is_frame = gathers || is_one_of(layer.type, {"FRAME", "GROUP", "INSTANCE"});
  const bool is_root = (is_frame || on_top) && layer.type != "DOCUMENT" && is_drawn(layer.type);
  if (!is_component && (layer.internal || !is_root)) return std::nullopt;
  return View{.id = std::string(layer.id),
              .name = std::string(layer.name),
              .set_name = std::string(is_variant ? parent.name : ""),
              .set_id = std::string(is_variant ? parent.id : ""),
              .nested = layer.internal || gathers || !(on_top || is_component)};
}

void Components::add(std::string_view id, std::string_view name, std::string_view set_name) {
  by_id_.emplace(id,
                 ComponentInfo{std::string(id), std::string(name), std::string(set_name),
                               set_name.empty() ? VariantProperties() : parse_variant_name(name)});
}

Boxed<ComponentInfo> Components::find(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? Boxed<ComponentInfo>() : found->second;
}

Boxed<ComponentInfo> Components::find(std::string_view id, const Value& instance) const {
  Boxed<ComponentInfo> info = find(id);
  for (const Value& property : instance["componentProperties"].items) {
    std::string variable = bound_id(property["boundVariables"]["value"]);
    if (info && property["type"].text == "VARIANT" && !variable.empty()) {
      info->variant_variables.emplace(property.key, std::move(variable));
    }
  }
  return info;
}

}  // namespace steadylight::design::figma
