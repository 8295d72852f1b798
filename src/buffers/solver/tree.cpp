#include "buffers/solver/tree.h"

#include "buffers/limits.h"

namespace steadylight::buffers {

Combination::Combination(std::span<const TreeNode> nodes)
    : nodes_(nodes), next_sibling_(nodes.size()), picked_(nodes.size()), chosen_(nodes.size()) {
  std::vector<std::size_t> following(nodes.size());
  for (std::size_t index = nodes.size(); index-- > 1;)
    next_sibling_[index] = std::exchange(following[nodes[index].parent], index);
  restart_from(0);
}

bool Combination::advance() {
  for (std::size_t index = nodes_.size(); index-- > 0;) {
    if (!nodes_[index].is_group || !chosen_[index] || next_sibling_[picked_[index]] == 0) continue;
    picked_[index] = next_sibling_[picked_[index]];
    restart_from(index + 1);
    return true;
  }
  return false;
}

void Combination::restart_from(std::size_t first) {
  for (std::size_t index = first; index < nodes_.size(); ++index) {
    const std::size_t parent = nodes_[index].parent;
    picked_[index] = index + 1;  // In pre-order, that is the first child.
    chosen_[index] =
        index == 0 || (chosen_[parent] && (!nodes_[parent].is_group || picked_[parent] == index));
  }
}

std::optional<Outcome<Choice>> TreeSearch::step(const Negotiation& negotiation) {
  std::vector<Participant> participants;
  participants.reserve(nodes_.size());
  for (std::size_t index = 0; index < nodes_.size(); ++index)
    if (combination_.chosen()[index]) participants.push_back(nodes_[index].participant);
  Outcome<Settings> settings = aggregate(participants, negotiation, known_);
  if (settings) return Choice{std::move(*settings), combination_.chosen()};
  if (!first_) first_ = std::move(settings.error());
  if (!combination_.advance()) return Refusal(std::move(*first_));
  if (++tried_ < kMaxCombinations) return std::nullopt;
  first_->code = Code::TooManyCombinations;
  first_->message = fmt::format("{} combinations failed and no more are tried; in the first, {}",
                                kMaxCombinations, first_->message);
  return Refusal(std::move(*first_));
}

Outcome<Choice> negotiate_tree(std::span<const TreeNode> nodes, const Negotiation& negotiation) {
  TreeSearch search(nodes);
  while (true)
    if (std::optional<Outcome<Choice>> result = search.step(negotiation)) return std::move(*result);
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
