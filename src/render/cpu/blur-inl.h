// The steps of a blur. Included once per instruction set.
#if defined(STEADYLIGHT_BLUR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_BLUR_INL_H
#undef STEADYLIGHT_BLUR_INL_H
#else
#define STEADYLIGHT_BLUR_INL_H
#endif

#include <bit>

#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// A fine level is a 64th of a level, so that the sum of two fits 15 bits.
inline constexpr int kFineBits = 6;
inline constexpr int kShortLanes = 2 * kLanes;

HWY_INLINE Pixels load_lanes(const FineLevel* line, int x) {
  return hn::BitCast(kPixels, hn::LoadU(kShorts, line + 2 * x));
}

template <typename Vector>
HWY_INLINE void put_lanes(Vector lanes, FineLevel* line, int x) {
  hn::StoreU(hn::BitCast(kShorts, lanes), kShorts, line + 2 * x);
}

inline void reduce_rows(const std::uint32_t* rows, int width, int reduction, BlurPlane plane,
                        FineLevel* to) {
  const int place = plane == BlurPlane::Alpha ? 24 : plane == BlurPlane::AlphaGreen ? 8 : 0;
  const int sum_bits = 2 * std::countr_zero(static_cast<unsigned>(reduction));
  const auto column_sums = [&](int x) HWY_ATTR {
    Pixels sum = hn::Zero(kPixels);
    for (int y = 0; y < reduction; ++y)
      sum += hn::ShiftRightSame(hn::LoadU(kPixels, rows + y * width + x), place) &
             hn::Set(kPixels, 0x00ff00ff);
    return sum;
  };
  const auto finish = [&](Pixels sums, int x) HWY_ATTR {
    const auto halves = hn::BitCast(kUnsignedShorts, sums);
    const auto fine = sum_bits > kFineBits ? hn::ShiftRightSame(halves, sum_bits - kFineBits)
                                           : hn::ShiftLeftSame(halves, kFineBits - sum_bits);
    if (plane != BlurPlane::Alpha) return put_lanes(fine, to, x);
    const hn::Rebind<std::int16_t, PixelTag> narrow;
    hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(kInts, fine)), narrow, to + x);
  };
  if (reduction == 1) {
    for (int x = 0; x < width; x += kLanes) finish(column_sums(x), x);
    return;
  }
  for (int x = 0; x < width; x += kLanes) put_lanes(column_sums(x), to, x);
  int count = width;
  while (count * reduction > width) {
    count /= 2;
    for (int x = 0; x < count; x += kLanes) {
      const Pixels low = load_lanes(to, 2 * x);
      const Pixels high = load_lanes(to, 2 * x + kLanes);
      put_lanes(hn::ConcatEven(kPixels, high, low) + hn::ConcatOdd(kPixels, high, low), to, x);
    }
  }
  for (int x = 0; x < count; x += kLanes) finish(load_lanes(to, x), x);
}

inline void convolve(const FineLevel* const* lines, std::span<const std::int16_t> weights,
                     int count, FineLevel* HWY_RESTRICT to) {
  constexpr int kVectors = 4;
  static_assert(kVectors * kShortLanes <= kLineSlack);
  const auto radius = static_cast<int>(weights.size()) - 1;
  const FineLevel* const* centre = lines + radius;
  for (int x = 0; x < count; x += kVectors * kShortLanes) {
    const auto at = [x](const FineLevel* line, int i)
                        HWY_ATTR { return hn::LoadU(kShorts, line + x + i * kShortLanes); };
    Shorts sums[kVectors];
    HWY_UNROLL(4)
    for (int i = 0; i < kVectors; ++i)
      sums[i] = hn::MulFixedPoint15(at(*centre, i), hn::Set(kShorts, weights[0]));
    for (int tap = 1; tap <= radius; ++tap) {
      const Shorts weight = hn::Set(kShorts, weights[tap]);
      HWY_UNROLL(4)
      for (int i = 0; i < kVectors; ++i)
        sums[i] += hn::MulFixedPoint15(at(centre[-tap], i) + at(centre[tap], i), weight);
    }
    HWY_UNROLL(4)
    for (int i = 0; i < kVectors; ++i)
      hn::StoreU(hn::Min(sums[i], hn::Set(kShorts, 255 << kFineBits)), kShorts,
                 to + x + i * kShortLanes);
  }
}

inline void pack_levels(const FineLevel* red_blues, const FineLevel* alpha_greens, int width,
                        std::uint32_t* to) {
  for (int x = 0; x < width; x += kLanes) {
    const auto levels = [x](const FineLevel* line) HWY_ATTR {
      return hn::MulFixedPoint15(hn::BitCast(kShorts, load_lanes(line, x)),
                                 hn::Set(kShorts, 32768 >> kFineBits));
    };
    hn::StoreU(hn::BitCast(kPixels, levels(red_blues) | hn::ShiftLeft<8>(levels(alpha_greens))),
               kPixels, to + x);
  }
}

inline void tint_levels(const FineLevel* alphas, Tint tint, int width, std::uint32_t* to) {
  const hn::Rebind<std::int16_t, PixelTag> narrow;
  for (int x = 0; x < width; x += kLanes) {
    const Pixels fine = hn::BitCast(kPixels, hn::PromoteTo(kInts, hn::LoadU(narrow, alphas + x)));
    const Shorts twice = hn::BitCast(kShorts, shuffle_bytes(fine, 0x01000100));
    const Shorts weight = twice + twice + hn::ShiftRight<7>(twice);
    hn::StoreU(mixed(hn::Set(kPixels, tint.clear), hn::Set(kPixels, tint.opaque), weight), kPixels,
               to + x);
  }
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
