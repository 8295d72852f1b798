#pragma once

#include <variant>
#include <vector>

#include "displaylist/item.h"

namespace steadylight::displaylist {

/// Creates an item, or replaces its content. It keeps its parent and its children.
struct SetItem {
  ItemId id;
  Item item;
};

/// Gives a group its children, back to front. They must exist. One that has another parent leaves
/// it. A former child stays in the list, undrawn, until it is placed again or removed.
struct SetChildren {
  ItemId parent;
  std::vector<ItemId> children;
};

/// Frees the id, and takes the item from its parent. Its children stay in the list, undrawn.
struct RemoveItem {
  ItemId id;
};

using Change = std::variant<SetItem, SetChildren, RemoveItem>;

/// Changes in the order in which they apply. Two patches join by appending.
///
/// SetItem costs only the item's own pixels, and nothing if the item is the same. The other two
/// renumber the list, so hide what comes and goes often with Group::visible.
using Patch = std::vector<Change>;

}  // namespace steadylight::displaylist
