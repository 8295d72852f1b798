#pragma once

#include <cstddef>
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

/// Tries the groups' children in order of priority, and takes the first combination that works.
Outcome<Choice> negotiate_tree(std::span<const TreeNode> nodes, const Negotiation& negotiation);

Access access_of(const Constraints* constraints, bool may_write);

/// Refuses a node that would make the tree too large. The root has depth 1. `group_children`
/// counts the node and its siblings under a group, and is 0 elsewhere.
Outcome<> check_tree_limits(std::size_t nodes, std::size_t depth, std::size_t group_children);
Outcome<> check_name_limit(std::string_view name);

}  // namespace steadylight::buffers
