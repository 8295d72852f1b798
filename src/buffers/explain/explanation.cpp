#include "buffers/explain/explanation.h"

#include "buffers/solver/tree.h"

namespace steadylight::buffers {
namespace {

Outcome<> check_file_limits(const TreeFile& file) {
  std::vector<std::size_t> depth(file.nodes.size(), 1);
  std::vector<std::size_t> group_children(file.nodes.size());
  for (std::size_t index = 1; index < file.nodes.size(); ++index) {
    const FileNode& node = file.nodes[index];
    depth[index] = depth[node.parent] + 1;
    if (file.nodes[node.parent].is_group) ++group_children[node.parent];
    SL_TRY(check_tree_limits(index + 1, depth[index], group_children[node.parent]));
    SL_TRY(check_name_limit(node.name));
  }
  return {};
}

/// Negotiates for `root` and the nodes that go with it, and admits the chosen ones.
Outcome<Settings> negotiate_from(std::size_t root, const TreeFile& file,
                                 const Negotiation& negotiation, std::vector<Verdict>& verdicts,
                                 Existing& existing) {
  std::vector<std::size_t> members;
  std::vector<TreeNode> tree;
  std::vector<std::optional<std::size_t>> place(file.nodes.size());
  for (std::size_t index = root; index < file.nodes.size(); ++index) {
    const FileNode& node = file.nodes[index];
    if (index != root && (node.attached || !place[node.parent])) continue;
    tree.push_back({{node.name, node.constraints ? &*node.constraints : nullptr},
                    place[node.parent].value_or(0),
                    node.is_group});
    place[index] = members.size();
    members.push_back(index);
  }
  SL_TRY_ASSIGN(Choice choice, negotiate_tree(tree, negotiation));
  for (std::size_t at = 0; at < members.size(); ++at) {
    if (!choice.chosen[at]) continue;
    const Constraints* constraints = tree[at].participant.constraints;
    verdicts[members[at]] = {true, access_of(constraints, file.nodes[members[at]].may_write)};
    if (constraints) existing.admitted.push_back(constraints);
  }
  return std::move(choice.settings);
}

}  // namespace

Explanation explain(const TreeFile& file, Attempts attempts) {
  if (Outcome<> fits = check_file_limits(file); !fits) return {Refusal(std::move(fits.error()))};
  Explanation result{.verdicts = std::vector<Verdict>(file.nodes.size())};
  std::vector<Verdict>& verdicts = result.verdicts;
  Existing existing;
  const Negotiation first{&file.platform, nullptr,
                          attempts == Attempts::Keep ? &result.attempts : nullptr};
  result.settings = negotiate_from(0, file, first, verdicts, existing);
  if (!result.settings) return result;
  existing.settings = &*result.settings;
  for (std::size_t index = 1; index < file.nodes.size(); ++index) {
    const Verdict& parent = verdicts[file.nodes[index].parent];
    verdicts[index].refusal = parent.refusal;
    if (!file.nodes[index].attached || !parent.chosen) continue;
    Outcome<Settings> joined =
        negotiate_from(index, file, {&file.platform, &existing}, verdicts, existing);
    if (!joined) verdicts[index].refusal = std::move(joined.error());
  }
  return result;
}

}  // namespace steadylight::buffers
