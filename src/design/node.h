#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "design/behavior.h"
#include "design/binding.h"
#include "design/boxed.h"
#include "design/layout.h"
#include "design/style.h"
#include "design/text.h"

namespace steadylight::design {

struct Overrides;

/// On a component, and on each instance of it.
struct ComponentInfo {
  std::string id;
  std::string name;
  std::string set_name;       ///< Empty outside a set.
  VariantProperties variant;  ///< Empty outside a set.
  /// What the instance keeps when it shows another variant. If null, that is all in which it
  /// differs from its component.
  std::shared_ptr<const Overrides> overrides;
  /// From a property to the id of the variable that picks its value.
  std::map<std::string, std::string> variant_variables;
};

/// A layer. An instance holds its whole subtree, with its overrides applied.
struct Node {
  /// Figma's. A component's nodes recur, with the same ids, in each instance that swaps to it.
  std::string id;
  std::string name;
  /// A hidden node takes no place in the layout.
  Bound<bool> visible{true};

  Layout layout;
  /// As designed, before `transform`.
  Size size;
  /// As designed: the layout box, in the parent's space.
  Rect designed_box;
  /// From the node's own space to its layout box, whose top left corner is the origin.
  Transform transform;

  Style style;
  /// A node with text has no shape and no children.
  Geometry geometry;
  Boxed<Text> text;

  Boxed<ComponentInfo> component;
  /// Hold for this node and those below it.
  Modes modes;
  std::vector<Binding> bindings;
  std::optional<Meter> meter;
  Boxed<ListSettings> list;
  std::vector<VariantChange> variant_changes;
  Boxed<AnimationSpec> animation;
  /// What the designer asked for here that we cannot draw, such as "a shader fill".
  std::vector<std::string> undrawn;

  std::vector<Node> children;  ///< In layout order.
  /// Otherwise the first child is at the back.
  bool first_child_on_top = false;
};

/// A copy of all else.
Node without_children(const Node& node);

/// Calls `visit` on `root` and on all below it, parents first.
void for_each_node(const Node& root, const std::function<void(const Node&)>& visit);

/// Whether the name starts with "#", "$" or "telltale".
bool is_placeholder(std::string_view name);

/// Reads a variant's name, such as "gear=P, mode=eco".
VariantProperties parse_variant_name(std::string_view name);

}  // namespace steadylight::design
