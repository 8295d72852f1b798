#include "design/node.h"

namespace steadylight::design {
namespace {

std::string without_outer_spaces(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(' ') - first + 1));
}

}  // namespace

Node without_children(const Node& node) {
  // Naming each member makes the compiler point here when one is added.
  const auto& [id, name, visible, layout, size, box, transform, style, geometry, text, component,
               modes, bindings, meter, list, changes, animation, undrawn, children, on_top] = node;
  return {id,        name,  visible,  layout, size, box,     transform, style,   geometry, text,
          component, modes, bindings, meter,  list, changes, animation, undrawn, {},       on_top};
}

void for_each_node(const Node& root, const std::function<void(const Node&)>& visit) {
  visit(root);
  for (const Node& child : root.children) for_each_node(child, visit);
}

bool is_placeholder(std::string_view name) {
  return name.starts_with('#') || name.starts_with('$') || name.starts_with("telltale");
}

VariantProperties parse_variant_name(std::string_view name) {
  VariantProperties properties;
  while (!name.empty()) {
    const std::string_view pair = name.substr(0, name.find(','));
    name.remove_prefix(std::min(name.size(), pair.size() + 1));
    if (const std::size_t equals = pair.find('='); equals != std::string_view::npos) {
      properties[without_outer_spaces(pair.substr(0, equals))] =
          without_outer_spaces(pair.substr(equals + 1));
    }
  }
  return properties;
}

}  // namespace steadylight::design
