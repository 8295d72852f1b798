// Where pixels lie in a paint. Included once per instruction set.
#if defined(STEADYLIGHT_PAINT_GRID_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_PAINT_GRID_INL_H
#undef STEADYLIGHT_PAINT_GRID_INL_H
#else
#define STEADYLIGHT_PAINT_GRID_INL_H
#endif

#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Highway's Iota fills an array in a loop on each call.
HWY_INLINE Ints lane_numbers() {
  static constexpr std::array<std::int32_t, 16> kNumbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
  return hn::LoadU(kInts, kNumbers.data());
}

/// The paint's coordinates at the centres of a tile's pixels. They are a cell's own, plus a step
/// within the cell, so they never depend on which other cells are drawn.
template <bool Perspective>
class PaintGrid {
 public:
  HWY_INLINE PaintGrid(const Transform& map, TileOrigin origin) : map_(map), left_(origin.x) {
    const auto top = static_cast<float>(origin.y);
    row_ = {map.c * top + map.tx, map.d * top + map.ty, map.py * top + map.w};
    for_each_vector([&](int i) HWY_ATTR __attribute__((always_inline)) {
      const Ints index = lane_numbers() + hn::Set(kInts, i * kLanes);
      const Floats x = hn::ConvertTo(kFloats, index & hn::Set(kInts, kCellWidth - 1)) + splat(0.5F);
      const Floats y = hn::ConvertTo(kFloats, hn::ShiftRight<3>(index)) + splat(0.5F);
      u_steps_[i] = x * splat(map.a) + y * splat(map.c);
      v_steps_[i] = x * splat(map.b) + y * splat(map.d);
      if constexpr (Perspective) depth_steps_[i] = x * splat(map.px) + y * splat(map.py);
    });
  }

  HWY_INLINE void at(int cell, int vector, Floats& u, Floats& v) const {
    const auto x = static_cast<float>(left_ + cell * kCellWidth);
    u = splat(map_.a * x + row_[0]) + u_steps_[vector];
    v = splat(map_.b * x + row_[1]) + v_steps_[vector];
    if constexpr (Perspective) {
      const Floats depth =
          hn::Max(splat(map_.px * x + row_[2]) + depth_steps_[vector], splat(1e-5F));
      u /= depth;
      v /= depth;
    }
  }

 private:
  Floats u_steps_[kCellVectors];
  Floats v_steps_[kCellVectors];
  Floats depth_steps_[kCellVectors];
  Transform map_;
  std::array<float, 3> row_;
  int left_;
};

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
