#include "displaylist/display_list.h"

#include <algorithm>

#include "base/check.h"
#include "base/overloaded.h"

namespace steadylight::displaylist {
namespace {

constexpr ItemChanges kEverything{.any = true, .outline = true, .look = true, .filter = true};

ItemChanges compare(const Group& before, const Group& after) {
  const bool filter = before.shadows != after.shadows || before.blur_sigma != after.blur_sigma ||
                      before.mask != after.mask;
  return {.any = before.transform != after.transform || before.visible != after.visible,
          .outline = before.clip != after.clip,
          .look = filter || before.opacity != after.opacity || before.blend != after.blend ||
                  before.isolated != after.isolated,
          .filter = filter};
}

ItemChanges compare(const Draw& before, const Draw& after) {
  return {.outline = before.shape != after.shape || before.stroke != after.stroke,
          .look = before.paint != after.paint};
}

ItemChanges compare(const BackdropBlur& before, const BackdropBlur& after) {
  return before == after ? ItemChanges{} : kEverything;
}

/// Whether the item has other parts to play in the tree, so that the list must be renumbered.
bool changes_role(const Item& before, const Item& after) {
  if (before.index() != after.index()) return true;
  const auto* group = std::get_if<Group>(&before);
  return group != nullptr && has_filter(*group) != has_filter(std::get<Group>(after));
}

}  // namespace

DisplayList::DisplayList() : nodes_(1), sibling_index_(1) {
  note(kRootItem, kEverything);
}

void DisplayList::apply(Patch& patch) {
  for (Change& change : patch) {
    std::visit(Overloaded{[&](SetItem& set) {
                            set_item(set);
                            patch.keep_memory_of(set.item);
                          },
                          [&](SetChildren& set) { set_children(set); },
                          [&](RemoveItem& removal) { remove(removal.id); }},
               change);
  }
  patch.clear();
  drop_departed_children();
}

void DisplayList::forget_changes() {
  for (const ItemId id : changed_) node(id).changes = {};
  changed_.clear();
  restructured_ = false;
}

DisplayList::Node& DisplayList::node(ItemId id) {
  SL_CHECK(static_cast<std::size_t>(id) < nodes_.size());
  return nodes_[static_cast<std::size_t>(id)];
}

void DisplayList::note(ItemId id, ItemChanges changes) {
  if (!changes.any && !changes.outline && !changes.look) return;
  ItemChanges& noted = node(id).changes;
  if (!noted.any) changed_.push_back(id);
  noted = {true, noted.outline || changes.outline, noted.look || changes.look,
           noted.filter || changes.filter};
}

void DisplayList::set_item(SetItem& change) {
  if (const auto index = static_cast<std::size_t>(change.id); index >= nodes_.size()) {
    nodes_.resize(index + 1);
    sibling_index_.resize(index + 1);
  }
  Item& item = node(change.id).item;
  if (changes_role(item, change.item)) {
    restructured_ = true;
    note(change.id, kEverything);
  } else {
    note(change.id, std::visit(
                        [&]<typename Kind>(const Kind& before) {
                          return compare(before, std::get<Kind>(change.item));
                        },
                        item));
  }
  std::swap(item, change.item);
}

void DisplayList::set_children(SetChildren& change) {
  Node& parent = node(change.parent);
  std::erase_if(parent.children, [&](ItemId child) { return node(child).parent != change.parent; });
  if (parent.children == change.children) return;
  restructured_ = true;
  for (std::uint32_t i = 0; i < parent.children.size(); ++i)
    sibling_index_[static_cast<std::size_t>(parent.children[i])] = i;
  // Of two children that swap places, at least one is noted, and its pixels hold their overlap.
  std::uint32_t furthest = 0;
  for (const ItemId id : change.children) {
    SL_CHECK(id != kRootItem);
    const ItemId old_parent = node(id).parent;
    const std::uint32_t index = sibling_index_[static_cast<std::size_t>(id)];
    if (old_parent == change.parent && index >= furthest) {
      furthest = index;
      continue;
    }
    note(id, kEverything);
    if (old_parent != kNoItem && old_parent != change.parent)
      left_by_children_.push_back(old_parent);
  }
  orphan_children(change.parent);
  parent.children = std::move(change.children);
  for (const ItemId id : parent.children) node(id).parent = change.parent;
  left_by_children_.push_back(change.parent);
}

void DisplayList::remove(ItemId id) {
  SL_CHECK(id != kRootItem);
  restructured_ = true;
  orphan_children(id);
  Node& removed = node(id);
  if (removed.parent != kNoItem) left_by_children_.push_back(removed.parent);
  removed.parent = kNoItem;
  removed.item = Group{};
  note(id, kEverything);
}

void DisplayList::orphan_children(ItemId id) {
  for (const ItemId child : node(id).children)
    if (node(child).parent == id) node(child).parent = kNoItem;
  node(id).children.clear();
}

void DisplayList::drop_departed_children() {
  std::vector<ItemId>& groups = left_by_children_;
  std::sort(groups.begin(), groups.end());
  groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
  for (const ItemId id : groups) {
    std::erase_if(node(id).children, [&](ItemId child) { return node(child).parent != id; });
    // Another child may now be the mask, and a filter around the group has other content.
    const auto* group = std::get_if<Group>(&node(id).item);
    note(id,
         {.any = true, .look = group != nullptr && group->mask != MaskMode::None, .filter = true});
  }
  groups.clear();
}

}  // namespace steadylight::displaylist
