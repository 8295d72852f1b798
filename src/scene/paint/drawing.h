#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "displaylist/patch.h"

namespace steadylight::scene {

/// A blur spreads no further than this many standard deviations.
inline constexpr float kSigmasOfReach = 3;

/// Stands for ink that may lie anywhere.
inline constexpr Rect kFarAndWide{-1e7F, -1e7F, 1e7F, 1e7F};

/// How far beyond its content the group's shadows fall.
float shadow_reach(const displaylist::Group& group);

/// The display list items of one node, parents first. The first is the one that its parent holds.
class Drawing {
 public:
  struct Entry {
    displaylist::Item item;
    std::size_t parent = 0;
  };
  /// Where the node's children go: into the group `host`, before the entries from `position` on.
  struct Slot {
    std::size_t host = 0;
    std::size_t position = 0;

    bool operator==(const Slot&) const = default;
  };

  /// Starts again, with one open group. Keeps the memory.
  void restart(displaylist::Group top);
  void add(displaylist::Item&& item);
  /// What is added goes into this group until close().
  void open(displaylist::Group group);
  void close() { open_ = entries[open_].parent; }
  void add_children() { children = Slot{open_, entries.size()}; }
  /// Adds all that the first group of `other` holds.
  void add_content_of(const Drawing& other);

  displaylist::Group& top() { return std::get<displaylist::Group>(entries.front().item); }
  /// The draw, if the top group holds one and nothing else.
  displaylist::Draw* only_draw();
  /// Holds all that is drawn when visible, in the space above the top group. `children_extent`
  /// holds the children, in the space of their host. Entries before `first` do not count.
  Rect ink(const Rect& children_extent, std::size_t first = 0) const;

  std::vector<Entry> entries;
  std::optional<Slot> children;

 private:
  Rect outside_of(std::size_t group, Rect inside) const;

  std::size_t open_ = 0;
};

/// A drawing as the display list has it.
struct PlacedDrawing {
  Drawing drawing;
  /// One per entry. The first never changes.
  std::vector<displaylist::ItemId> ids;
};

/// Hands out item ids, and writes the changes that turn one drawing into the next.
class ItemWriter {
 public:
  /// Where the calls below write.
  void write_to(displaylist::Patch& patch) { patch_ = &patch; }

  /// Glyphs go into memory that the display list has given back, if there is any.
  Shape copy_of(const Shape& shape);

  /// Makes room for about that many changes.
  void expect(std::size_t changes);

  displaylist::ItemId allocate();
  void set(displaylist::ItemId id, const displaylist::Item& item);
  void set_children(displaylist::ItemId id, std::vector<displaylist::ItemId> children);
  void remove(displaylist::ItemId id);

  /// Takes the items of `fresh`. Returns whether the slot for children is new, and must be filled.
  [[nodiscard]] bool update(PlacedDrawing& placed, Drawing& fresh);
  void fill_slot(const PlacedDrawing& placed, std::span<const displaylist::ItemId> children);

 private:
  void replace(PlacedDrawing& placed, Drawing& fresh);

  displaylist::Patch* patch_ = nullptr;
  std::uint32_t used_ids_ = 1;
  std::vector<displaylist::ItemId> free_ids_;
};

/// Gives a node that is painted again the same objects as before, where they are equal, so that
/// caches further down still know them.
template <typename T>
class Reused {
 public:
  void rewind() { next_ = 0; }
  std::shared_ptr<const T> share(const T& value) {
    if (next_ == kept_.size()) kept_.emplace_back();
    std::shared_ptr<const T>& kept = kept_[next_++];
    if (!kept || *kept != value) kept = std::make_shared<const T>(value);
    return kept;
  }

 private:
  std::vector<std::shared_ptr<const T>> kept_;
  std::size_t next_ = 0;
};

}  // namespace steadylight::scene
