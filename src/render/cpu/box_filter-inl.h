// The box filter that blurs are made of. Included once per instruction set.
#if defined(STEADYLIGHT_BOX_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_BOX_FILTER_INL_H
#undef STEADYLIGHT_BOX_FILTER_INL_H
#else
#define STEADYLIGHT_BOX_FILTER_INL_H
#endif

#include <algorithm>

#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

inline void filter_columns(const std::uint8_t* from, std::uint8_t* to, std::size_t width,
                           int height, BoxFilter filter) {
  constexpr std::size_t kBlock = 256;
  const hn::Rebind<std::uint8_t, PixelTag> narrow;
  const Floats inner_share =
      splat(1 / (static_cast<float>(2 * filter.radius + 1) + 2 * filter.edge_share));
  const Floats edge_share = inner_share * splat(filter.edge_share);
  for (std::size_t left = 0; left < width; left += kBlock) {
    const std::size_t vectors = std::min(kBlock, width - left) / kLanes;
    const auto row = [&](int y) { return from + std::clamp(y, 0, height - 1) * width + left; };
    const auto widen = [&](const std::uint8_t* bytes, std::size_t i) HWY_ATTR {
      return hn::PromoteTo(kInts, hn::LoadU(narrow, bytes + i * kLanes));
    };
    Ints sums[kBlock / kLanes];
    for (std::size_t i = 0; i < vectors; ++i) sums[i] = hn::Zero(kInts);
    for (int y = -filter.radius; y <= filter.radius; ++y) {
      for (std::size_t i = 0; i < vectors; ++i) sums[i] += widen(row(y), i);
    }
    for (int y = 0; y < height; ++y) {
      const std::uint8_t* above = row(y - filter.radius - 1);
      const std::uint8_t* leaving = row(y - filter.radius);
      const std::uint8_t* below = row(y + filter.radius + 1);
      std::uint8_t* out = to + y * width + left;
      for (std::size_t i = 0; i < vectors; ++i) {
        const Ints entering = widen(below, i);
        const Floats mean = hn::ConvertTo(kFloats, sums[i]) * inner_share +
                            hn::ConvertTo(kFloats, widen(above, i) + entering) * edge_share;
        hn::StoreU(hn::U8FromU32(rounded(mean) & hn::Set(kPixels, 0xff)), narrow, out + i * kLanes);
        sums[i] += entering - widen(leaving, i);
      }
    }
  }
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
