#include "scene/tree/structure.h"

#include <algorithm>

#include "scene/motion/animate.h"
#include "scene/selector.h"
#include "scene/tree/children.h"
#include "scene/tree/layout.h"
#include "scene/tree/variable_use.h"

namespace steadylight::scene {
namespace {

const design::Node& or_report(LiveTree& tree, const LiveNode& node,
                              const Result<const design::Node*>& found,
                              const design::Node* instead) {
  if (found) return **found;
  tree.report(node, ProblemKind::Broken, found.error().message);
  return *instead;
}

/// A set that lacks the wanted variant shows its first, and so still follows later changes.
const design::Node& find_component(LiveTree& tree, const LiveNode& node) {
  const std::string& name = node.embedding->component;
  const auto found = tree.document().view(name, node.scope->variants());
  if (found) return **found;
  return or_report(tree, node, found, tree.document().view(name).value_or(&blank_node()));
}

/// An inner scope wins over an outer one, and within one a longer selector over a shorter.
void find_rules(LiveNode& node) {
  node.rules.clear();
  for (const Scope* scope = node.scope; scope; scope = scope->outer()) {
    const std::ptrdiff_t known = std::ssize(node.rules);
    for (const std::string_view name : names_of(*node.origin)) scope->find_rules(name, node.rules);
    std::sort(node.rules.begin() + known, node.rules.end(), [](const Rule* a, const Rule* b) {
      const auto lengths = a->selector.size() <=> b->selector.size();
      return lengths != 0 ? lengths > 0 : a->selector < b->selector;
    });
  }
  std::reverse(node.rules.begin(), node.rules.end());
  std::erase_if(node.rules, [&](const Rule* rule) {
    const LiveNode* above = &node;
    return !picks(rule->selector, *node.origin, [&] {
      above = above->parent;
      return above ? above->origin : nullptr;
    });
  });
  for (Rule* rule : node.rules) LiveTree::watch(node, rule->nodes);
}

bool lies_within(const LiveNode& node, const design::ComponentInfo& component) {
  for (const LiveNode* above = &node; !above->embedding;) {
    above = above->parent;
    if (above->source->component && above->source->component->id == component.id) return true;
  }
  return false;
}

const design::Node& choose_variant(LiveTree& tree, LiveNode& node) {
  const design::Node& origin = *node.origin;
  if (!origin.component || origin.component->variant.empty()) return origin;
  design::VariantProperties wanted = node.scope->variants();
  wanted.merge(variant_by_variables(tree, node, *origin.component));
  for (const Rule* rule : node.rules) {
    for (const auto& [property, value] : rule->settings.variant) wanted[property] = value;
  }
  for (const auto& [property, value] : origin.component->variant) {
    LiveTree::watch(node, tree.by_variant_property[property]);
  }
  const design::Node& chosen =
      or_report(tree, node, tree.document().with_variant(origin, wanted), &origin);
  if (&chosen == &origin || !lies_within(node, *chosen.component)) return chosen;
  tree.report(node, ProblemKind::Broken,
              fmt::format("a cycle of components: the variant '{}' of '{}' would hold itself",
                          chosen.component->name, chosen.component->set_name));
  return origin;
}

/// The design's own timing for a change from one variant to another.
Cause designed_cause(const design::Node& from, const design::Node& to) {
  if (to.animation) return {to.animation->transition, &*to.animation};
  for (const design::VariantChange& change : from.variant_changes) {
    if (to.component && change.destination == to.component->id) return {change.transition};
  }
  return {};
}

void update_shape_of_tree(LiveTree& tree, LiveNode& node, Stale level) {
  const std::optional<Cause> inherited = std::exchange(node.cause, std::nullopt);
  if (node.embedding) node.origin = &find_component(tree, node);
  LiveTree::unwatch_all(node);
  find_rules(node);
  take_modes(node, *node.origin);
  const design::Node& source = choose_variant(tree, node);

  std::optional<Cause> cause;
  if (&source != node.variant) {
    cause = cause_if_animated(
        tree, node,
        inherited && !source.animation ? *inherited : designed_cause(*node.source, source));
    if (cause) start_change(tree, node, source, *cause);
    // What lies below may depend on this node's modes, grid or names.
    level = Stale::Subtree;
    const bool reorders = node.source->first_child_on_top != source.first_child_on_top;
    node.variant = &source;
    node.children_changed |= reorders;
    if (!node.is_painted()) node.box = source.designed_box;
    for (const std::string& feature : source.undrawn) {
      tree.report(node, ProblemKind::Undrawable, fmt::format("cannot draw {}", feature));
    }
  }
  if (&source != node.origin) take_modes(node, source);
  node.rebound = with_bound_values(tree, node, source);
  node.source = node.rebound ? node.rebound.get() : &source;
  update_children(tree, node, cause, level == Stale::Subtree ? level : Stale::No);
}

void update_text(LiveTree& tree, LiveNode& node, Stale level) {
  if (!node.source->text || node.is_replaced) {
    node.text.reset();
    return;
  }
  const bool is_new = !node.text;
  if (is_new) node.text = std::make_unique<TextBlock>();
  const bool changed = node.text->update(tree, node);
  if (changed && level == Stale::Content) node.text_frame = tree.frame;
  node.is_measure_stale |= changed;
  if (is_new || (node.is_measure_stale && content_affects_layout(tree, node))) {
    node.is_measure_stale = false;
    tree.flex.content_changed(node.flex);
  }
}

/// Returns whether something that was hidden may show now.
bool update_node(LiveTree& tree, LiveNode& node) {
  const Stale level = std::exchange(node.stale, Stale::No);
  if (level >= Stale::Structure) update_shape_of_tree(tree, node, level);
  const Visibility* given = node.setting(&NodeSettings::visibility);
  const bool is_designed_visible = tree.resolve(node, node.source->visible);
  const Visibility visibility =
      given ? *given : (is_designed_visible ? Visibility::Shown : Visibility::Gone);
  if (std::exchange(node.visibility, visibility) != visibility) node.visibility_frame = tree.frame;
  update_layout_style(tree, node);
  update_text(tree, node, level);
  return level >= Stale::Structure || node.visibility_frame == tree.frame;
}

}  // namespace

void update_structure(LiveTree& tree) {
  bool may_reveal = false;
  tree.stage_reach = Stale::Structure;
  tree.for_each(tree.to_update, [&](LiveNode& node) {
    if (node.stale != Stale::No) may_reveal |= update_node(tree, node);
  });
  tree.stage_reach = Stale::Paint;
  if (may_reveal) tree.repaint_shown_images();
  for (std::vector<NodeIndex>& level : tree.to_update) level.clear();
}

}  // namespace steadylight::scene
