#pragma once

#include <hwy/highway.h>

#include "geometry/cell_kind-inl.h"

namespace steadylight {

/// Adds one strip to a buffer. Cells come from left to right.
class StripWriter {
 public:
  HWY_INLINE StripWriter(StripBuffer& buffer, int band, int column)
      : buffer_(buffer), band_(band), column_(column) {
    if (buffer.strip_count_ == buffer.strip_room_ ||
        buffer.alpha_count_ + kTileCells > buffer.alpha_room_)
      buffer.grow();
    next_ = buffer.alphas_.data() + buffer.alpha_count_;
  }

  HWY_INLINE void add(int cell, HWY_NAMESPACE::HalfCell upper, HWY_NAMESPACE::HalfCell lower) {
    const auto [partial, solid] = HWY_NAMESPACE::store_cell(upper, lower, *next_);
    solid_ |= solid << cell;
    partial_ |= partial << cell;
    next_ += partial;
  }
  HWY_INLINE void add(int cell, const CellAlphas& cover) {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::Full128<std::uint8_t> bytes;
    add(cell, hn::LoadU(bytes, cover.alpha.data()),
        hn::LoadU(bytes, cover.alpha.data() + kCellPixels / 2));
  }
  HWY_INLINE void add_solid(CellMask cells) { solid_ |= cells; }

  HWY_INLINE void finish() {
    buffer_.strips_[buffer_.strip_count_] = {partial_, solid_, buffer_.alpha_count_, band_,
                                             column_};
    buffer_.strip_count_ += (partial_ | solid_) != 0 ? 1 : 0;
    buffer_.alpha_count_ = next_ - buffer_.alphas_.data();
  }

 private:
  StripBuffer& buffer_;
  std::uint16_t band_;
  std::uint16_t column_;
  CellAlphas* next_;
  CellMask partial_ = 0;
  CellMask solid_ = 0;
};

}  // namespace steadylight
