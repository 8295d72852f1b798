#include "scene/flex/updater.h"

#include "scene/flex/arranger.h"

namespace steadylight::scene::flex {
namespace {

Answers start_afresh(Node& node) {
  node.is_flow_stale = true;
  for (Node* child : node.flow) child->answers.mark_unused();
  return std::exchange(node.answers, {});
}

// For a change out of sight: whatever brings the node back then finds its way down to it.
void forget_up_from(Node* node) {
  for (; node != nullptr; node = node->parent) {
    node->answers = {};
    node->is_all_stale = true;
    if (node->style.hidden) break;
  }
}

bool is_about_width(const Question& question) {
  return question.kind == Question::Kind::NaturalWidth ||
         question.kind == Question::Kind::LeastWidth;
}

}  // namespace

void Updater::queue(Node& node) {
  if (!std::exchange(node.is_queued, true)) queue_.push_back(&node);
}

std::span<const NodeId> Updater::update(Node& root) {
  placer_.moved.clear();
  take_queue(root);
  while (!to_review_.empty()) {
    std::pop_heap(to_review_.begin(), to_review_.end());
    const Task task = to_review_.back();
    to_review_.pop_back();
    review(task);
  }
  if (!root.style.hidden) placer_.place_root(root);
  for (; !to_place_.empty(); to_place_.pop_back()) place(to_place_.back());
  return placer_.moved;
}

void Updater::take_queue(const Node& root) {
  for (Node* node : queue_) {
    int depth = 0;
    const Node* top = node;
    for (; !top->style.hidden && top->parent != nullptr; top = top->parent) ++depth;
    if (top == &root && !root.style.hidden) {
      to_review_.push_back({node, depth});
    } else {
      node->is_queued = false;
      forget_up_from(node);
    }
  }
  queue_.clear();
  std::make_heap(to_review_.begin(), to_review_.end());
}

void Updater::review(Task task) {
  Node& node = *task.node;
  const Answers before = start_afresh(node);
  to_place_.push_back(task);
  if (node.parent == nullptr || node.style.absolute || node.parent->is_queued) return;
  if (gives_same_answers(node, before)) return;
  if (changed_only_in_width(node, before)) {
    to_place_.back().needs_new_width = true;
    return;
  }
  node.parent->is_queued = true;
  to_review_.push_back({node.parent, task.depth - 1});
  std::push_heap(to_review_.begin(), to_review_.end());
}

bool Updater::gives_same_answers(Node& node, const Answers& before) {
  const auto is_same = [&](const Answers::Entry& entry) {
    return !entry.is_used || is_same_length(sizer_.ask(node, entry.question), entry.answer);
  };
  return before.is_complete() &&
         std::all_of(before.entries().begin(), before.entries().end(), is_same);
}

// A row of a long list that grows or shrinks sideways leaves the other rows alone.
bool Updater::changed_only_in_width(Node& node, const Answers& before) {
  const Node& column = *node.parent;
  if (column.is_row() || column.wraps() || column.is_flow_stale || column.is_all_stale ||
      !column.answers.is_complete() || !before.is_complete()) {
    return false;
  }
  const Space space = column.slot.inside();
  const Item item(node, space), unsized(node, {});

  const auto outer = [&](float width) {
    return unsized.x.clamp(width + unsized.x.padding) + unsized.x.margins();
  };
  for (const auto& [question, answer, is_used] : column.answers.entries()) {
    if (question.kind == Question::Kind::Height && question.space.width == space.width) continue;
    if (!is_about_width(question)) return false;
    for (const Answers::Entry& old : before.entries()) {
      if (old.question.kind != question.kind) continue;
      if (outer(old.answer) >= answer || outer(sizer_.ask(node, old.question)) > answer)
        return false;
    }
  }
  const float width = width_in_column(sizer_, item, space.width) - item.x.padding;
  return std::all_of(before.entries().begin(), before.entries().end(), [&](Answers::Entry old) {
    if (!old.is_used || is_about_width(old.question)) return true;
    old.question.space.width = width;
    return sizer_.ask(node, old.question) == old.answer;
  });
}

void Updater::place(const Task& task) {
  Node& node = *task.node;
  if (!node.is_queued) return;
  if (node.style.absolute) {
    placer_.place_absolute(node);
  } else if (task.needs_new_width) {
    placer_.place_across_column(node);
  } else {
    placer_.place(node, node.slot);
  }
}

}  // namespace steadylight::scene::flex
