#pragma once

#include <vector>

#include "scene/flex/placer.h"

namespace steadylight::scene::flex {

/// Finds how far changes reach. From the deepest up, a changed node answers again what its parent
/// had asked. Only if an answer differs does the parent count as changed too.
class Updater {
 public:
  Updater(MeasureContent measure, Rounding rounding)
      : sizer_(std::move(measure)), placer_(sizer_, rounding) {}

  /// Notes that the inside of `node`, or the slot of an absolute one, may have changed.
  void queue(Node& node);

  std::span<const NodeId> update(Node& root);

 private:
  struct Task {
    Node* node = nullptr;
    int depth = 0;
    bool needs_new_width = false;

    bool operator<(const Task& other) const { return depth < other.depth; }
  };

  void take_queue(const Node& root);
  void review(Task task);
  bool gives_same_answers(Node& node, const Answers& before);
  bool changed_only_in_width(Node& node, const Answers& before);
  void place(const Task& task);

  Sizer sizer_;
  Placer placer_;
  std::vector<Node*> queue_;
  /// A heap with the deepest on top.
  std::vector<Task> to_review_;
  /// The nodes at which changes stopped, deepest first.
  std::vector<Task> to_place_;
};

}  // namespace steadylight::scene::flex
