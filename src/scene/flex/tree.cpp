#include "scene/flex/tree.h"

#include <deque>
#include <utility>

#include "base/check.h"
#include "scene/flex/updater.h"

namespace steadylight::scene::flex {

struct Tree::State {
  State(MeasureContent measure, Rounding rounding) : updater(std::move(measure), rounding) {}

  Node& at(NodeId id) {
    SL_CHECK(static_cast<std::size_t>(id) < nodes.size());
    return nodes[static_cast<std::size_t>(id)];
  }

  /// Lists are tidied in one go, so that taking n children from a node does not cost n times n.
  void note_children_changed(Node& node) {
    if (!std::exchange(node.has_untidy_children, true)) untidy.push_back(&node);
    updater.queue(node);
  }

  void detach(Node& node) {
    if (node.parent != nullptr) note_children_changed(*node.parent);
    node.parent = nullptr;
  }

  void tidy() {
    for (Node* node : untidy) {
      node->has_untidy_children = false;
      std::erase_if(node->children, [&](const Node* child) { return child->parent != node; });
      node->flow.clear();
      for (Node* child : node->children) {
        if (child->is_in_flow()) node->flow.push_back(child);
      }
    }
    untidy.clear();
  }

  std::deque<Node> nodes;
  std::vector<NodeId> unused;
  std::vector<Node*> untidy;
  Updater updater;
};

Tree::Tree(MeasureContent measure, Rounding rounding)
    : state_(std::make_unique<State>(std::move(measure), rounding)) {}
Tree::Tree(Tree&& other) noexcept = default;
Tree& Tree::operator=(Tree&& other) noexcept = default;
Tree::~Tree() = default;

NodeId Tree::create(const Style& style, std::uint32_t owner) {
  if (state_->unused.empty()) {
    const auto id = static_cast<NodeId>(state_->nodes.size());
    state_->nodes.push_back({.id = id});
    state_->unused.push_back(id);
  }
  Node& node = state_->at(state_->unused.back());
  state_->unused.pop_back();
  node = {.id = node.id,
          .owner = owner,
          .style = style,
          .is_queued = node.is_queued,
          .has_untidy_children = node.has_untidy_children};
  return node.id;
}

void Tree::destroy(NodeId node) {
  set_children(node, {});
  state_->detach(state_->at(node));
  state_->unused.push_back(node);
}

void Tree::set_style(NodeId node, const Style& style) {
  Node& changed = state_->at(node);
  if (changed.style == style) return;
  const bool was_in_flow = changed.is_in_flow();
  changed.style = style;
  changed.is_all_stale = true;
  changed.is_reported &= !style.hidden;
  state_->updater.queue(changed);
  if (changed.parent == nullptr) return;
  if (was_in_flow != changed.is_in_flow()) state_->note_children_changed(*changed.parent);
  if (was_in_flow) state_->updater.queue(*changed.parent);
}

void Tree::set_children(NodeId node, std::span<const NodeId> children) {
  Node& parent = state_->at(node);
  const auto is_kept = [&](NodeId id, const Node* child) {
    return child->id == id && child->parent == &parent;
  };
  if (std::equal(children.begin(), children.end(), parent.children.begin(), parent.children.end(),
                 is_kept))
    return;
  for (const NodeId id : children) {
    Node& child = state_->at(id);
    if (child.parent == &parent) continue;
    state_->detach(child);
    child.is_reported = false;
  }
  for (Node* child : parent.children) {
    if (child->parent == &parent) child->parent = nullptr;
  }
  parent.children.clear();
  for (const NodeId id : children) {
    Node& child = state_->at(id);
    SL_CHECK(child.parent == nullptr && &child != &parent);
    child.parent = &parent;
    parent.children.push_back(&child);
  }
  parent.has_content &= children.empty();
  parent.is_all_stale = true;
  state_->note_children_changed(parent);
}

void Tree::content_changed(NodeId node) {
  Node& leaf = state_->at(node);
  leaf.has_content = true;
  leaf.natural_content.reset();
  state_->updater.queue(leaf);
}

std::span<const NodeId> Tree::lay_out(NodeId root) {
  SL_CHECK(state_->at(root).parent == nullptr);
  state_->tidy();
  return state_->updater.update(state_->at(root));
}

const Box& Tree::box(NodeId node) const {
  return state_->at(node).box;
}

const Style& Tree::style(NodeId node) const {
  return state_->at(node).style;
}

std::uint32_t Tree::owner(NodeId node) const {
  return state_->at(node).owner;
}

}  // namespace steadylight::scene::flex
