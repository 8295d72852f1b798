#pragma once

#include <array>
#include <vector>

#include "geometry/coverage.h"

namespace steadylight::displaylist {

/// The cells of a picture that need drawing, one bit each.
class Damage {
 public:
  Damage() = default;
  explicit Damage(CellGrid grid) : grid_(grid), tiles_(grid.tiles()) {}

  void add(const Coverage& coverage);
  /// Adds the cells of `bands` that the two cover differently.
  void add_difference(const Coverage& before, const Coverage& after, BandRange bands);
  /// `rect` must lie within the grid.
  void add(const PixelRect& rect);
  /// `other` must have the same grid.
  void add(const Damage& other);
  void add_everything() { add(PixelRect{0, 0, grid_.width(), grid_.height()}); }
  void clear();

  CellGrid grid() const { return grid_; }
  CellMask tile(int index) const { return tiles_[index]; }
  bool empty() const;
  std::int64_t pixels() const;
  /// Replaces `rects` by at most `limit` rectangles, one above the other, that hold every cell.
  void rects(std::size_t limit, std::vector<PixelRect>& rects) const;

 private:
  CellMask& tile_of(const Strip& strip) {
    return tiles_[grid_.tile_index(strip.band, strip.column)];
  }

  CellGrid grid_;
  std::vector<CellMask> tiles_;
  /// Set once a background has damaged every cell, so that what lies on it costs nothing.
  bool whole_ = false;
};

/// The damage of the last frames, which an older buffer has missed.
class DamageHistory {
 public:
  /// Forgets all frames.
  void reset(CellGrid grid);
  /// Records a new frame, and returns what a buffer that is `age` frames behind it lacks.
  const Damage& advance(const Damage& frame, int age);
  const Damage& latest() const { return frames_[count_ % kFrames]; }

 private:
  static constexpr std::size_t kFrames = 8;

  std::array<Damage, kFrames> frames_;
  std::size_t count_ = 0;
  Damage missed_;
};

}  // namespace steadylight::displaylist
