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
struct Patch : std::vector<Change> {
  using std::vector<Change>::vector;

  /// Empty. The list leaves here the memory of the glyphs that it replaces, for the next changes.
  std::vector<std::vector<Glyph>> spare_glyphs;

  void keep_memory_of(Item& item) {
    constexpr std::size_t kMostSpares = 64;
    auto* draw = std::get_if<Draw>(&item);
    auto* run = draw ? std::get_if<GlyphRun>(&draw->shape) : nullptr;
    if (!run || spare_glyphs.size() >= kMostSpares) return;
    spare_glyphs.emplace_back(std::move(run->glyphs)).clear();
  }
};

}  // namespace steadylight::displaylist
