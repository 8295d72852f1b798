#include "scene/tree/children.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "scene/motion/animate.h"

namespace steadylight::scene {
namespace {

/// A child that a node should have: a designed one, or a component.
struct WantedChild {
  Role role = Role::Designed;
  const design::Node* designed = nullptr;
  std::string_view component;
  std::string_view key;
  const Customizations* customizations = nullptr;
  const Rule* placed_by = nullptr;
  std::optional<Point> position;
};

using Identity = std::tuple<Role, std::string_view, std::string_view>;

Identity designed_identity(const design::Node& node) {
  return {Role::Designed, node.name, node.text ? "text" : ""};
}

Identity identity_of(const WantedChild& child) {
  return child.designed ? designed_identity(*child.designed)
                        : Identity{child.role, child.component, child.key};
}

Identity identity_of(const LiveNode& child) {
  return child.embedding ? Identity{child.role, child.embedding->component, child.embedding->key}
                         : designed_identity(*child.origin);
}

WantedChild wanted_component(Role role, const Component& component, const Rule* rule) {
  return {.role = role,
          .component = component.name,
          .key = component.key,
          .customizations = &component.customizations,
          .placed_by = rule};
}

/// The rule that gives the node other content. A component that has the name of the node that it
/// fills is not filled by that rule again.
const Rule* content_rule(LiveTree& tree, const LiveNode& node) {
  for (std::size_t i = node.rules.size(); i-- > 0;) {
    const Rule* rule = node.rules[i];
    if (rule->settings.replacement.empty() && (!rule->settings.children || node.source->text))
      continue;
    const LiveNode* filled = &node;
    while (filled && !(filled->embedding && filled->embedding->placed_by == rule)) {
      filled = filled->parent;
    }
    if (!filled) return rule;
    if (filled != &node) {
      tree.report(node, ProblemKind::Broken,
                  fmt::format("a cycle of components: '{}' would hold itself without end",
                              filled->embedding->component));
    }
  }
  return nullptr;
}

void want_items(const LiveNode& node, const Rule& rule, std::vector<WantedChild>& wanted) {
  for (const Component& item : *rule.settings.children) {
    wanted.push_back(wanted_component(Role::Item, item, &rule));
  }
  const auto& list = node.source->list;
  if (!list || list->max_children <= 0 || std::ssize(wanted) <= list->max_children) return;
  wanted.resize(static_cast<std::size_t>(list->max_children));
  if (!list->overflow_view.empty()) {
    wanted.back() = {.role = Role::Item, .component = list->overflow_view, .placed_by = &rule};
  }
}

std::vector<WantedChild> wanted_children(LiveTree& tree, LiveNode& node) {
  std::vector<WantedChild> wanted;
  if (node.role == Role::Stage) {
    wanted.push_back({.role = Role::Root, .component = tree.settings.root});
    for (const Overlay& overlay : tree.overlays) {
      wanted.push_back(wanted_component(Role::Overlay, overlay.component, nullptr));
      wanted.back().position = overlay.position;
    }
    return wanted;
  }
  const Rule* rule = content_rule(tree, node);
  node.is_replaced = rule && !rule->settings.replacement.empty();
  node.is_list = rule && !node.is_replaced;
  if (node.is_replaced) {
    wanted.push_back(wanted_component(Role::Replacement, rule->settings.replacement.front(), rule));
  } else if (node.is_list) {
    want_items(node, *rule, wanted);
  } else if (tree.resolve(node, node.source->visible) || !node.rules.empty() ||
             !node.children.empty()) {
    // What is hidden and has no rule to show it costs nothing until a variant or variable does.
    wanted.reserve(node.variant->children.size());
    for (const design::Node& child : node.variant->children) wanted.push_back({.designed = &child});
  }
  return wanted;
}

bool has_room(LiveTree& tree, const LiveNode& node, std::size_t wanted) {
  if (wanted > 0 && node.depth >= kMaxSceneDepth) {
    tree.report(node, ProblemKind::Broken, fmt::format("nodes nest over {} deep", kMaxSceneDepth));
    return false;
  }
  if (tree.size() - node.children.size() + wanted > kMaxSceneNodes) {
    tree.report(tree.stage(), ProblemKind::Broken,
                fmt::format("the picture has over {} nodes", kMaxSceneNodes));
    return false;
  }
  return true;
}

LiveNode& create_child(LiveTree& tree, LiveNode& parent, const WantedChild& wanted) {
  LiveNode& child = tree.create(&parent, wanted.role);
  if (wanted.designed) return child;
  child.embedding =
      std::make_unique<Embedding>(Embedding{.component = std::string(wanted.component),
                                            .key = std::string(wanted.key),
                                            .scope = Scope(parent.scope)});
  child.scope = &child.embedding->scope;
  return child;
}

void hand_down(LiveTree& tree, const WantedChild& wanted, LiveNode& child) {
  if (wanted.designed) {
    if (std::exchange(child.origin, wanted.designed) != wanted.designed) {
      tree.mark(child, Stale::Structure);
    }
    return;
  }
  child.embedding->placed_by = wanted.placed_by;
  if (std::exchange(child.embedding->overlay_position, wanted.position) != wanted.position) {
    tree.mark(child, Stale::Content);
  }
  if (wanted.customizations) tree.customize(child, *wanted.customizations);
}

/// For each wanted child, the present one that it is, or null. Equal ones pair up in order, and
/// those that were leaving come last.
std::vector<LiveNode*> pair_up(const LiveNode& node, const std::vector<WantedChild>& wanted) {
  const auto is_same = [](const LiveNode* child, const WantedChild& other) {
    return !child->leaving && identity_of(*child) == identity_of(other);
  };
  if (node.children.empty()) return std::vector<LiveNode*>(wanted.size());
  if (std::ranges::equal(node.children, wanted, is_same)) return node.children;
  std::multimap<Identity, LiveNode*> present;
  for (const bool leaving : {false, true}) {
    for (LiveNode* child : node.children) {
      if (child->leaving == leaving) present.emplace(identity_of(*child), child);
    }
  }
  std::vector<LiveNode*> paired;
  for (const WantedChild& child : wanted) {
    const Identity identity = identity_of(child);
    const auto found = present.lower_bound(identity);
    const bool exists = found != present.end() && found->first == identity;
    paired.push_back(exists ? present.extract(found).mapped() : nullptr);
  }
  return paired;
}

std::vector<LiveNode*> staying_children(const LiveNode& node) {
  std::vector<LiveNode*> staying = node.children;
  std::erase_if(staying, [](const LiveNode* child) { return child->leaving; });
  return staying;
}

/// Makes `next` the children. The others fade out about where they were, or without a cause go.
void replace_children(LiveTree& tree, LiveNode& node, const std::vector<LiveNode*>& next,
                      const std::optional<Cause>& cause) {
  std::vector<flex::NodeId> in_layout;
  in_layout.reserve(next.size() + 1);
  if (node.spacer) in_layout.push_back(*node.spacer);
  for (const LiveNode* child : next) in_layout.push_back(child->flex);
  tree.flex.set_children(node.flex, in_layout);

  std::vector<LiveNode*> kept = node.children.empty() ? node.children : next;
  std::ranges::sort(kept);
  std::vector<LiveNode*> merged;
  auto pending = next.begin();
  for (LiveNode* old : node.children) {
    if (std::ranges::binary_search(kept, old)) {
      if (pending != next.end()) merged.push_back(*pending++);
    } else if (old->leaving || (cause && old->is_painted())) {
      if (!std::exchange(old->leaving, true)) start_motion(tree, *old, *cause);
      merged.push_back(old);
    } else {
      tree.destroy(*old);
    }
  }
  merged.insert(merged.end(), pending, next.end());
  node.children = std::move(merged);
  node.children_changed = true;
}

}  // namespace

void update_children(LiveTree& tree, LiveNode& node, std::optional<Cause> cause, Stale inherited) {
  const bool had_other_content = node.is_list || node.is_replaced || node.role == Role::Stage;
  std::vector<WantedChild> wanted = wanted_children(tree, node);
  if (!has_room(tree, node, wanted.size())) wanted.clear();
  std::vector<LiveNode*> next = pair_up(node, wanted);

  const bool needs_spacer = node.is_replaced && !node.spacer;
  if (needs_spacer) node.spacer = tree.flex.create({}, node.index);
  const bool differs = needs_spacer || next != staying_children(node);
  if (!node.is_replaced && node.spacer)
    tree.flex.destroy(*std::exchange(node.spacer, std::nullopt));
  if (differs && !cause && (had_other_content || node.is_list || node.is_replaced)) {
    cause = cause_if_animated(tree, node, {});
  }

  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const bool enters = !next[i] || std::exchange(next[i]->leaving, false);
    if (!next[i]) next[i] = &create_child(tree, node, wanted[i]);
    LiveNode& child = *next[i];
    if (cause && enters) start_motion(tree, child, *cause);
    hand_down(tree, wanted[i], child);
    tree.mark(child, inherited);
    if (child.stale >= Stale::Structure && wanted[i].designed) child.cause = cause;
  }
  if (differs) replace_children(tree, node, next, cause);
}

}  // namespace steadylight::scene
