#include "design/dcf/decode.h"
#include "design/overrides.h"
#include "design/reading.h"

namespace steadylight::design::dcf {
namespace {

void apply_style(const Message& view_style, Node& node) {
  const Message look = view_style[2];
  apply_layout(view_style, node);
  apply_text_style(look, node);
  apply_appearance(look, node);
  apply_behavior(look, node);
}

/// DesignCompose takes an override's item spacing even if it is 0, which it is unless it changed.
void take_item_spacing(const Message& change, Node& node) {
  if (change.has(1)) node.layout.gap = static_cast<float>(change[1][1][3].integer(1));
}

Overrides::Change decode_change(const Message& source) {
  return [source](Node& node) {
    apply_style(source[1], node);
    take_item_spacing(source, node);
    apply_text_content(source[5], node);
  };
}

ComponentInfo decode_component(const Message& source) {
  ComponentInfo info{.id = std::string(source.text(1)),
                     .name = std::string(source.text(2)),
                     .set_name = std::string(source.text(3))};
  if (!info.set_name.empty()) info.variant = parse_variant_name(info.name);
  auto overrides = std::make_shared<Overrides>();
  if (source.has(4)) overrides->root = decode_change(source[4]);
  for (const Message& entry : source.all(5)) {
    const std::string_view key = entry.text(1);
    const bool is_root = key == info.set_name || key == info.name;
    (is_root ? overrides->root : overrides->descendants[std::string(key)]) =
        decode_change(entry[2]);
  }
  info.overrides = std::move(overrides);
  return info;
}

/// What a view is where its style says nothing.
Node blank_node(bool is_text) {
  Node node;
  node.layout.inset = {Length::points(0), Length::points(0), Length::points(0), Length::points(0)};
  if (is_text) node.text = Text{.line_height = {LineHeight::Unit::FontSizes, 1}, .wraps = false};
  return node;
}

Node decode_subtree(const Message& view, Point parent_corner, int depth, NodeBudget& budget) {
  budget.admit(depth);
  const Message data = view[9];
  Node node = blank_node(data.has(2) || data.has(3));
  node.id = view.text(2);
  node.name = view.text(3);
  const Message style = view[8];
  apply_style(style, node);
  apply_text_content(data, node);

  const Message size = style[2][17];
  node.size = {size.number(1), size.number(2)};
  const Message box = view[10];
  const Point corner{box.number(1), box.number(2)};
  node.designed_box = Rect::of({box.number(3), box.number(4)}, corner - parent_corner);
  if (view.has(4)) node.component = decode_component(view[4]);
  for (const Message& entry : view[4].all(5)) {
    if (entry.text(1) == view[4].text(3)) take_item_spacing(entry[2], node);
  }
  node.variant_changes = decode_variant_changes(view.all(5));
  for (const Message& entry : view.all(12)) node.modes.emplace(entry.text(1), entry.text(2));
  if (node.text) return node;

  decode_shape(data[1][1], node);
  const std::vector<Message> children = data[1].all(2);
  node.children.reserve(children.size());
  for (const Message& child : children) {
    node.children.push_back(decode_subtree(child, corner, depth + 1, budget));
  }
  return node;
}

}  // namespace

Node decode_view(const Message& view) {
  NodeBudget budget;
  return decode_subtree(view, {}, 0, budget);
}

}  // namespace steadylight::design::dcf
