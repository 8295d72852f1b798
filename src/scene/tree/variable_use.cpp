#include "scene/tree/variable_use.h"

#include <strings.h>

#include "base/overloaded.h"

namespace steadylight::scene {
namespace {

std::string as_text(const design::VariableValue& value) {
  return std::visit(Overloaded{[](bool flag) { return std::string(flag ? "true" : "false"); },
                               [](float number) { return fmt::format("{}", number); },
                               [](const std::string& text) { return text; },
                               [](const auto&) { return std::string(); }},
                    value);
}

}  // namespace

void take_modes(LiveNode& node, const design::Node& designed) {
  node.modes = node.parent ? node.parent->modes : nullptr;
  if (designed.modes.empty()) return;
  auto modes = std::make_shared<design::Modes>(designed.modes);
  if (node.modes) modes->insert(node.modes->begin(), node.modes->end());
  node.modes = std::move(modes);
}

design::VariantProperties variant_by_variables(LiveTree& tree, LiveNode& node,
                                               const design::ComponentInfo& component) {
  design::VariantProperties picked;
  for (const auto& [property, id] : component.variant_variables) {
    const design::VariableValue* value = tree.find_variable(node, id);
    if (!value) continue;
    const std::string text = as_text(*value);
    auto values = tree.document().variant_values(component.set_name);
    for (const std::string& known : values[property]) {
      if (strcasecmp(known.c_str(), text.c_str()) == 0) picked[property] = known;
    }
  }
  return picked;
}

std::unique_ptr<design::Node> with_bound_values(LiveTree& tree, LiveNode& node,
                                                const design::Node& designed) {
  std::unique_ptr<design::Node> changed;
  for (const design::Binding& binding : designed.bindings) {
    const design::VariableValue* value = tree.find_variable(node, binding.variable);
    if (!value || *value == binding.designed) continue;
    if (!changed) changed = std::make_unique<design::Node>(design::without_children(designed));
    design::apply(binding, *value, *changed);
  }
  return changed;
}

}  // namespace steadylight::scene
