#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "steadylight/present/swap_chain.h"

namespace steadylight::present {

/// A bounded list of rectangles that covers at least what was added. Plain data.
class Damage {
 public:
  void add(const PixelRect& rect);
  void add(const Damage& other);
  void clear() { count_ = 0; }
  std::span<const PixelRect> rects() const { return {rects_.data(), count_}; }

  /// `rects` cut to a picture's size. An empty list means the whole picture.
  static Damage within(int width, int height, std::span<const PixelRect> rects = {});

 private:
  std::array<PixelRect, kMaxDamageRects> rects_;
  std::size_t count_ = 0;
};

}  // namespace steadylight::present
