#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "displaylist/item.h"
#include "geometry/coverage.h"
#include "render/shader.h"

namespace steadylight::render {

/// A group that is drawn apart and then composited. Orders count items in drawing order.
struct Layer {
  const Layer* outer = nullptr;
  /// The items of the layer before this order are its mask.
  std::uint32_t mask_end = 0;
  std::uint32_t end = 0;
  float opacity = 1;
  BlendMode blend = BlendMode::Normal;
  displaylist::MaskMode mask = displaylist::MaskMode::None;
};

/// Something that puts pixels down: coverage, already clipped, and its paint.
struct Mark {
  std::uint32_t order = 0;
  /// Null at the root.
  const Layer* layer = nullptr;
  const Coverage* coverage = nullptr;
  Shader shader;
};

/// For each tile, the marks that touch it, back to front. They are kept from frame to frame, so
/// that drawing a tile looks at nothing else.
class TileBins {
 public:
  struct Entry {
    TileCover cover;
    const Mark* mark = nullptr;
    std::uint32_t order = 0;
  };

  /// Sorts `marks`, which are in order, into empty bins. The bins keep their memory.
  void reset(CellGrid grid, std::span<const Mark* const> marks);
  /// The mark's order and coverage must not change until it is removed.
  void add(const Mark& mark);
  void remove(const Mark& mark);
  /// For a mark that was not removed, and whose coverage has changed only in `bands`.
  void renew(const Mark& mark, BandRange bands);

  std::span<const Entry> tile(int index) const { return bins_[index]; }
  void prefetch(int index) const {
    for (const Entry& entry : bins_[index]) __builtin_prefetch(&entry);
  }

 private:
  CellGrid grid_;
  std::vector<std::vector<Entry>> bins_;
};

}  // namespace steadylight::render
