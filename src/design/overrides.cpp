#include "design/overrides.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace steadylight::design {
namespace {

/// One part of a swap: what is being made, the instance's version of it, and the original's.
template <typename T>
struct Merge {
  T& target;
  const T& instance;
  const T& original;

  template <typename Field>
  Merge<Field> operator[](Field T::* field) const {
    return {target.*field, instance.*field, original.*field};
  }
  /// Keeps each of the instance's fields that differs from the original's.
  template <typename... Fields>
  void keep_changed(Fields T::*... fields) const {
    ((instance.*fields == original.*fields ? void() : void(target.*fields = instance.*fields)),
     ...);
  }
};

void take_place_of(const Node& other, Node& node) {
  node.layout.absolute = other.layout.absolute;
  node.layout.inset = other.layout.inset;
  node.layout.margin = other.layout.margin;
  node.layout.grow = other.layout.grow;
  node.layout.shrink = other.layout.shrink;
  node.layout.basis = other.layout.basis;
  node.layout.align_self = other.layout.align_self;
  node.layout.column = other.layout.column;
  node.layout.row = other.layout.row;
}

void merge_size(const Merge<Node>& nodes) {
  nodes[&Node::layout].keep_changed(&Layout::width, &Layout::height, &Layout::min_width,
                                    &Layout::min_height, &Layout::max_width, &Layout::max_height,
                                    &Layout::drawn_width, &Layout::drawn_height, &Layout::padding);
  nodes.keep_changed(&Node::transform);
}

void merge_text(const Merge<Node>& nodes) {
  if (!nodes.target.text || !nodes.instance.text || !nodes.original.text) return;
  const Merge<Text> texts{*nodes.target.text, *nodes.instance.text, *nodes.original.text};
  const TextStyle designed = texts.target.style;
  texts[&Text::style].keep_changed(&TextStyle::family, &TextStyle::size, &TextStyle::weight,
                                   &TextStyle::italic, &TextStyle::letter_spacing,
                                   &TextStyle::decoration, &TextStyle::letter_case,
                                   &TextStyle::features, &TextStyle::width, &TextStyle::axes);
  if (texts.instance.content == texts.original.content && texts.target.style == designed) return;
  texts.keep_changed(&Text::content);
  const bool as_in_instance =
      texts.target.content == texts.instance.content && texts.target.style == texts.instance.style;
  texts.target.runs = as_in_instance ? texts.instance.runs : std::vector<TextRun>();
  texts.target.outlines = as_in_instance ? texts.instance.outlines : nullptr;
  texts.target.has_designed_size = as_in_instance;
  if (as_in_instance) nodes.target.size = nodes.instance.size;
}

/// Keeps the variables that the instance has attached, and drops those that it has detached.
void merge_bindings(const Merge<std::vector<Binding>>& bindings) {
  const auto holds = [](const std::vector<Binding>& all, const Binding& wanted) {
    return std::ranges::any_of(all, [&](const Binding& one) {
      return one.field == wanted.field && one.index == wanted.index &&
             one.variable == wanted.variable;
    });
  };
  const auto drop = [&](const Binding& old) {
    std::erase_if(bindings.target, [&](const Binding& one) {
      return one.field == old.field && one.index == old.index;
    });
  };
  for (const Binding& binding : bindings.original) {
    if (!holds(bindings.instance, binding)) drop(binding);
  }
  for (const Binding& binding : bindings.instance) {
    if (holds(bindings.original, binding)) continue;
    drop(binding);
    bindings.target.push_back(binding);
  }
  // The result mixes the values of two nodes, which may have been saved in different modes.
  for (Binding& binding : bindings.target) {
    for (const Binding& other : bindings.instance) {
      const bool differs = other.variable == binding.variable && other.designed != binding.designed;
      if (differs && std::holds_alternative<float>(binding.designed)) binding.designed = NAN;
    }
  }
}

/// Hands out a node's children by name, each once and in order.
class ChildrenByName {
 public:
  explicit ChildrenByName(const Node& parent) {
    for (const Node& child : parent.children) left_.emplace(child.name, &child);
  }

  const Node* take(std::string_view name) {
    const auto first = left_.lower_bound(name);
    if (first == left_.end() || first->first != name) return nullptr;
    return left_.extract(first).mapped();
  }

 private:
  std::multimap<std::string_view, const Node*> left_;
};

bool shows_other_component(const Node& instance, const Node& original) {
  return instance.component && original.component &&
         instance.component->id != original.component->id;
}

/// As in Figma, layers correspond by their names.
void merge_differences(const Merge<Node>& nodes) {
  nodes.keep_changed(&Node::visible, &Node::modes, &Node::meter);
  nodes[&Node::style].keep_changed(&Style::fills, &Style::stroke, &Style::shadows,
                                   &Style::blur_sigma, &Style::backdrop_blur_sigma, &Style::opacity,
                                   &Style::blend, &Style::clips);
  nodes[&Node::geometry].keep_changed(&Geometry::radii);
  nodes[&Node::layout].keep_changed(&Layout::gap, &Layout::line_gap, &Layout::padding);
  merge_text(nodes);
  merge_bindings(nodes[&Node::bindings]);

  ChildrenByName in_instance(nodes.instance);
  ChildrenByName in_original(nodes.original);
  for (Node& child : nodes.target.children) {
    const Node* instance = in_instance.take(child.name);
    const Node* original = in_original.take(child.name);
    if (!instance || !original) continue;
    if (shows_other_component(*instance, *original)) {
      Node swapped = *instance;
      take_place_of(child, swapped);
      child = std::move(swapped);
    } else {
      merge_differences({child, *instance, *original});
    }
  }
}

void apply_to_descendants(const Overrides& overrides, Node& parent) {
  for (Node& child : parent.children) {
    const auto change = overrides.descendants.find(child.name);
    if (change != overrides.descendants.end()) change->second(child);
    if (!child.component) apply_to_descendants(overrides, child);
  }
}

}  // namespace

Node swap_variant(const Node& instance, const Node* original, const Node& variant) {
  Node result = variant;
  const std::shared_ptr<const Overrides>& listed = instance.component->overrides;
  if (listed) {
    if (listed->root) listed->root(result);
    apply_to_descendants(*listed, result);
  } else if (original) {
    merge_differences({result, instance, *original});
  }
  merge_size({result, instance, original ? *original : variant});
  take_place_of(instance, result);
  result.id = instance.id;
  result.name = instance.name;
  result.designed_box = instance.designed_box;
  for (const auto& [collection, mode] : instance.modes) result.modes[collection] = mode;
  if (result.component) result.component->overrides = listed;
  return result;
}

}  // namespace steadylight::design
