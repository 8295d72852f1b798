#include "buffers/explain/explanation.h"

#include "buffers/solver/tree.h"

namespace steadylight::buffers {
namespace {

/// Plays a file's negotiations one after another, as the service would.
class Rehearsal {
 public:
  Rehearsal(const TreeFile& file, std::vector<Verdict>& verdicts)
      : file_(file), verdicts_(verdicts), depth_(file.nodes.size(), 1), place_(file.nodes.size()) {
    for (std::size_t index = 1; index < file.nodes.size(); ++index)
      depth_[index] = depth_[file.nodes[index].parent] + 1;
  }

  /// Negotiates for `root` and the nodes that go with it, and admits the chosen ones.
  Outcome<Settings> negotiate_from(std::size_t root, const Negotiation& negotiation) {
    const std::vector<std::size_t> members = members_from(root);
    SL_TRY_ASSIGN(const std::vector<TreeNode> tree, tree_of(members));
    SL_TRY_ASSIGN(Choice choice, negotiate_tree(tree, negotiation));
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (!choice.chosen[at]) continue;
      const Constraints* constraints = tree[at].participant.constraints;
      verdicts_[members[at]] = {true, access_of(constraints, file_.nodes[members[at]].may_write)};
      if (constraints) existing.admitted.push_back(constraints);
      ++admitted_nodes_;
    }
    return std::move(choice.settings);
  }

  Existing existing;

 private:
  /// The subtree, less those that are attached in it.
  std::vector<std::size_t> members_from(std::size_t root) {
    std::vector<std::size_t> members = {root};
    place_[root] = 0;
    for (std::size_t index = root + 1; index < depth_.size() && depth_[index] > depth_[root];
         ++index) {
      const FileNode& node = file_.nodes[index];
      if (node.attached || !place_[node.parent]) continue;
      place_[index] = members.size();
      members.push_back(index);
    }
    return members;
  }

  /// Nodes that were refused or not chosen have left the tree, and count for no limit.
  Outcome<std::vector<TreeNode>> tree_of(const std::vector<std::size_t>& members) const {
    std::vector<TreeNode> tree;
    std::vector<std::size_t> group_children(members.size());
    for (const std::size_t index : members) {
      const FileNode& node = file_.nodes[index];
      const std::size_t parent = tree.empty() ? 0 : *place_[node.parent];
      if (!tree.empty() && tree[parent].is_group) ++group_children[parent];
      tree.push_back(
          {{node.name, node.constraints ? &*node.constraints : nullptr}, parent, node.is_group});
      SL_TRY(
          check_tree_limits(admitted_nodes_ + tree.size(), depth_[index], group_children[parent]));
      SL_TRY(check_name_limit(node.name));
    }
    return tree;
  }

  const TreeFile& file_;
  std::vector<Verdict>& verdicts_;
  std::vector<std::size_t> depth_;
  std::vector<std::optional<std::size_t>> place_;  ///< Among the members of its negotiation.
  std::size_t admitted_nodes_ = 0;
};

}  // namespace

Explanation explain(const TreeFile& file, Attempts attempts) {
  Explanation result{.verdicts = std::vector<Verdict>(file.nodes.size())};
  std::vector<Verdict>& verdicts = result.verdicts;
  Rehearsal rehearsal(file, verdicts);
  const Negotiation first{&file.platform, nullptr,
                          attempts == Attempts::Keep ? &result.attempts : nullptr};
  result.settings = rehearsal.negotiate_from(0, first);
  if (!result.settings) return result;
  rehearsal.existing.settings = &*result.settings;
  for (std::size_t index = 1; index < file.nodes.size(); ++index) {
    const Verdict& parent = verdicts[file.nodes[index].parent];
    verdicts[index].refusal = parent.refusal;
    if (!file.nodes[index].attached || !parent.chosen) continue;
    Outcome<Settings> joined =
        rehearsal.negotiate_from(index, {&file.platform, &rehearsal.existing});
    if (!joined) verdicts[index].refusal = std::move(joined.error());
  }
  return result;
}

}  // namespace steadylight::buffers
