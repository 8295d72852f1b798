#include "buffers/solver/tree.h"

#include "buffers/limits.h"

namespace steadylight::buffers {
namespace {

/// Counts through the combinations of the groups' children. The last group changes fastest.
class Combination {
 public:
  explicit Combination(std::span<const TreeNode> nodes)
      : nodes_(nodes), next_sibling_(nodes.size()), picked_(nodes.size()), chosen_(nodes.size()) {
    std::vector<std::size_t> following(nodes.size());
    for (std::size_t index = nodes.size(); index-- > 1;)
      next_sibling_[index] = std::exchange(following[nodes[index].parent], index);
    restart_from(0);
  }

  const std::vector<bool>& chosen() const { return chosen_; }

  /// False after the last one.
  bool advance() {
    for (std::size_t index = nodes_.size(); index-- > 0;) {
      if (!nodes_[index].is_group || !chosen_[index] || next_sibling_[picked_[index]] == 0)
        continue;
      picked_[index] = next_sibling_[picked_[index]];
      restart_from(index + 1);
      return true;
    }
    return false;
  }

 private:
  void restart_from(std::size_t first) {
    for (std::size_t index = first; index < nodes_.size(); ++index) {
      const std::size_t parent = nodes_[index].parent;
      picked_[index] = index + 1;  // In pre-order, that is the first child.
      chosen_[index] =
          index == 0 || (chosen_[parent] && (!nodes_[parent].is_group || picked_[parent] == index));
    }
  }

  std::span<const TreeNode> nodes_;
  std::vector<std::size_t> next_sibling_;  ///< 0 for none.
  std::vector<std::size_t> picked_;
  std::vector<bool> chosen_;
};

}  // namespace

Outcome<Choice> negotiate_tree(std::span<const TreeNode> nodes, const Negotiation& negotiation) {
  Combination combination(nodes);
  std::vector<Participant> participants;
  std::optional<Fault> first;
  KnownOffers known;
  for (std::size_t tried = 0; tried < kMaxCombinations; ++tried) {
    participants.clear();
    for (std::size_t index = 0; index < nodes.size(); ++index)
      if (combination.chosen()[index]) participants.push_back(nodes[index].participant);
    Outcome<Settings> settings = aggregate(participants, negotiation, known);
    if (settings) return Choice{std::move(*settings), combination.chosen()};
    if (!first) first = std::move(settings.error());
    if (!combination.advance()) return Refusal(std::move(*first));
  }
  first->code = Code::TooManyCombinations;
  first->message = fmt::format("{} combinations failed and no more are tried; in the first, {}",
                               kMaxCombinations, first->message);
  return Refusal(std::move(*first));
}

Access access_of(const Constraints* constraints, bool may_write) {
  if (!constraints || constraints->usage.contains(Usage::None)) return Access::None;
  return may_write && constraints->usage.intersects(kWriteUsages) ? Access::ReadWrite
                                                                  : Access::Read;
}

Outcome<> check_tree_limits(std::size_t nodes, std::size_t depth, std::size_t group_children) {
  if (nodes > kMaxTreeNodes)
    return refuse(Code::InvalidArgs, "a tree has at most {} nodes", kMaxTreeNodes);
  if (depth > kMaxTreeDepth)
    return refuse(Code::InvalidArgs, "a tree is at most {} nodes deep", kMaxTreeDepth);
  if (group_children > kMaxGroupChildren)
    return refuse(Code::InvalidArgs, "a group has at most {} children", kMaxGroupChildren);
  return {};
}

Outcome<> check_name_limit(std::string_view name) {
  if (name.size() <= kMaxNameBytes) return {};
  return refuse(Code::InvalidArgs, "a name has at most {} bytes, and '{}...' has {}", kMaxNameBytes,
                name.substr(0, 16), name.size());
}

}  // namespace steadylight::buffers
