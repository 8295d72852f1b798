#pragma once

#include <array>
#include <span>
#include <string_view>

#include "design/node.h"
#include "steadylight/scene/customizations.h"

namespace steadylight::scene {

/// What a selector may call a node: its name, its id and, for a variant that stands on its own,
/// the name of its set.
inline std::array<std::string_view, 3> names_of(const design::Node& node) {
  const bool is_variant = node.component && node.component->name == node.name;
  return {node.name, node.id, is_variant ? std::string_view(node.component->set_name) : ""};
}

inline bool is_called(const design::Node& node, std::string_view name) {
  const auto names = names_of(node);
  return !name.empty() && std::find(names.begin(), names.end(), name) != names.end();
}

/// Whether the selector picks `node`. `next_ancestor` gives one ancestor after the other, the
/// nearest first, and then null.
template <typename NextAncestor>
bool picks(const Selector& selector, const design::Node& node, NextAncestor next_ancestor) {
  if (selector.empty() || !is_called(node, selector.back())) return false;
  for (std::size_t missing = selector.size() - 1; missing > 0;) {
    const design::Node* ancestor = next_ancestor();
    if (!ancestor) return false;
    if (is_called(*ancestor, selector[missing - 1])) --missing;
  }
  return true;
}

}  // namespace steadylight::scene
