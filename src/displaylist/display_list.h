#pragma once

#include <cstdint>
#include <vector>

#include "displaylist/patch.h"

namespace steadylight::displaylist {

inline constexpr ItemId kNoItem{0xffffffff};

/// What happened to an item. A new transform or visibility sets none of the details.
struct ItemChanges {
  bool any = false;
  /// Its shape, stroke or clip.
  bool outline = false;
  /// Its paint, how it is composited, or its place among the others.
  bool look = false;
  /// What its shadows and blur make of its children.
  bool filter = false;
};

/// The tree of items, and a record of what patches have changed in it.
class DisplayList {
 public:
  struct Node {
    Item item;
    ItemId parent = kNoItem;
    std::vector<ItemId> children;
    ItemChanges changes;
  };

  DisplayList();

  /// Takes the changes and leaves `patch` empty, with its memory.
  void apply(Patch& patch);

  const Node& operator[](ItemId id) const { return nodes_[static_cast<std::size_t>(id)]; }
  /// One more than the highest id ever used.
  std::size_t size() const { return nodes_.size(); }

  /// Each item that changed since forget_changes(), once.
  const std::vector<ItemId>& changed() const { return changed_; }
  /// Whether any item came, went or moved in the tree since then.
  bool restructured() const { return restructured_; }
  void forget_changes();

 private:
  Node& node(ItemId id);
  void note(ItemId id, ItemChanges changes);
  void set_item(SetItem& change);
  void set_children(SetChildren& change);
  void remove(ItemId id);
  void orphan_children(ItemId id);
  void drop_departed_children();

  std::vector<Node> nodes_;
  std::vector<ItemId> changed_;
  bool restructured_ = true;
  /// Groups that may list children which have left. They are tidied once per patch.
  std::vector<ItemId> left_by_children_;
  /// Scratch for set_children: each item's index among its siblings.
  std::vector<std::uint32_t> sibling_index_;
};

/// Whether the group's content must be drawn apart, as a picture, to cast shadows or be blurred.
inline bool has_filter(const Group& group) {
  return !group.shadows.empty() || group.blur_sigma > 0;
}

}  // namespace steadylight::displaylist
