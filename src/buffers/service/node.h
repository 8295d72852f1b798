#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "buffers/service/link.h"
#include "buffers/service/memory.h"

namespace steadylight::buffers::service {

class Collection;

enum class NodeKind : std::uint8_t { Token, View, Group };

struct Label {
  std::string text;
  bool chosen = false;  ///< By a client, and not just the name of a process.
};

/// It stays in the tree after a clean exit, with no link.
struct Node {
  NodeKind kind = NodeKind::Token;
  Collection* collection = nullptr;
  Node* parent = nullptr;
  /// The root of the nodes that negotiate together: the collection's, or an attached one.
  Node* unit = nullptr;
  std::size_t depth = 1;
  std::vector<std::unique_ptr<Node>> children;

  std::unique_ptr<Link> link;
  Charge charge;
  Label label;
  ucred holder{};   ///< Who bound the view.
  std::string ref;  ///< Made when first asked for.

  bool may_write = true;
  bool dispensable = false;
  bool stated = false;  ///< A view has set its constraints, or a group is complete.
  bool closed = false;
  bool allocated = false;
  std::optional<Constraints> constraints;
  std::vector<Tracker> trackers;  ///< Until the allocation.

  std::size_t connected = 0;  ///< Nodes with a link, among this one and its descendants.
  std::size_t awaited = 0;    ///< On a unit's root: its nodes that are not ready.

  bool ready() const { return stated || closed; }
  bool attached() const { return parent && unit == this; }
  bool stops_failure() const { return unit == this || (dispensable && allocated); }
  const Constraints* constraints_or_null() const { return constraints ? &*constraints : nullptr; }

  /// In pre-order, this node included.
  template <typename Visit>
  void for_each(const Visit& visit) {
    visit(*this);
    for (const auto& child : children) child->for_each(visit);
  }
};

}  // namespace steadylight::buffers::service
