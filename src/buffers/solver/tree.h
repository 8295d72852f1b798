#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "buffers/solver/aggregate.h"
#include "steadylight/buffers/buffer.h"

namespace steadylight::buffers {

/// One node of a tree that is listed in depth-first pre-order, without its attached subtrees.
struct TreeNode {
  Participant participant;
  std::size_t parent = 0;  ///< An index. The root's is ignored.
  bool is_group = false;   ///< A group has a child.
};

struct Choice {
  Settings settings;
  std::vector<bool> chosen;  ///< By node: false under a group's other children.
};

/// Counts through the combinations of the groups' children. The last group changes fastest.
class Combination {
 public:
  explicit Combination(std::span<const TreeNode> nodes);

  const std::vector<bool>& chosen() const { return chosen_; }
  /// False after the last one.
  bool advance();

 private:
  void restart_from(std::size_t first);

  std::span<const TreeNode> nodes_;
  std::vector<std::size_t> next_sibling_;  ///< 0 for none.
  std::vector<std::size_t> picked_;
  std::vector<bool> chosen_;
};

/// Tries the groups' children in order of priority, and takes the first combination that works.
/// Borrows the nodes.
class TreeSearch {
 public:
  explicit TreeSearch(std::span<const TreeNode> nodes) : nodes_(nodes), combination_(nodes) {}

  /// Tries one combination. Empty if the search goes on.
  std::optional<Outcome<Choice>> step(const Negotiation& negotiation);

 private:
  std::span<const TreeNode> nodes_;
  Combination combination_;
  std::size_t tried_ = 0;
  std::optional<Fault> first_;
  KnownOffers known_;
};

/// A whole TreeSearch.
Outcome<Choice> negotiate_tree(std::span<const TreeNode> nodes, const Negotiation& negotiation);

Access access_of(const Constraints* constraints, bool may_write);

/// Refuses a node that would make the tree too large. The root has depth 1. `group_children`
/// counts the node and its siblings under a group, and is 0 elsewhere.
Outcome<> check_tree_limits(std::size_t nodes, std::size_t depth, std::size_t group_children);
Outcome<> check_name_limit(std::string_view name);

}  // namespace steadylight::buffers
