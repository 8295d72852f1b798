#pragma once

#include <vector>

#include "scene/flex/sizer.h"

namespace steadylight::scene::flex {

/// Gives nodes their boxes, from the top down. It enters only a node that is stale, or whose
/// inside changed.
class Placer {
 public:
  Placer(Sizer& sizer, Rounding rounding) : sizer_(sizer), rounding_(rounding) {}

  void place_root(Node& root);
  /// For a node whose parent has its box.
  void place_absolute(Node& node);
  /// For an item of a column that does not wrap, if nothing but its width has changed.
  void place_across_column(Node& node);
  void place(Node& node, const Slot& slot);

  /// The nodes whose box is new or changed.
  std::vector<NodeId> moved;

 private:
  void place_flow(Node& node);
  void report(Node& node);

  Sizer& sizer_;
  Rounding rounding_;
};

}  // namespace steadylight::scene::flex
