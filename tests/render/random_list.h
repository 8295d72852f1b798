#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "displaylist/patch.h"

namespace steadylight::test {

/// Seeded items of every kind. The sequence is the same with every compiler and on every machine.
class RandomItems {
 public:
  RandomItems(std::uint32_t seed, Size picture) : engine_(seed), picture_(picture) {}

  int below(int limit) { return static_cast<int>(engine_() % limit); }
  bool one_in(int count) { return below(count) == 0; }
  float between(float least, float most) {
    return least + (most - least) * static_cast<float>(below(4096)) / 4096;
  }

  /// Some lie outside the picture.
  Point point();
  Path path();
  StrokeStyle stroke();
  Shape shape();
  Color color();
  displaylist::Paint paint();
  Transform transform();
  displaylist::Group group();
  displaylist::Item item();
  /// `item` with one property changed.
  displaylist::Item varied(displaylist::Item item);

 private:
  Rect rect();
  GlyphRun glyphs();

  std::mt19937 engine_;
  Size picture_;
  std::vector<SharedPath> alphabet_;
};

/// A display list that changes at random, with its own record of what it holds.
class RandomList {
 public:
  RandomList(std::uint32_t seed, Size picture) : random_(seed, picture) {}

  /// Makes `count` changes, and returns them.
  displaylist::Patch change(int count);
  /// Builds the list as it now is from nothing.
  displaylist::Patch whole() const;

 private:
  struct Entry {
    displaylist::Item item;
    std::vector<displaylist::ItemId> children;
  };

  displaylist::ItemId pick(bool group_only);
  void place(displaylist::ItemId id, displaylist::Patch& patch);
  void unlink(displaylist::ItemId id);
  bool holds(displaylist::ItemId ancestor, displaylist::ItemId id) const;

  RandomItems random_;
  std::map<displaylist::ItemId, Entry> entries_{{displaylist::kRootItem, {}}};
};

}  // namespace steadylight::test
