// Vectors of Argb8888 pixels. Included once per instruction set.
#if defined(STEADYLIGHT_PIXEL_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_PIXEL_MATH_INL_H
#undef STEADYLIGHT_PIXEL_MATH_INL_H
#else
#define STEADYLIGHT_PIXEL_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <utility>

#include "render/cpu/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using PixelTag = hn::ScalableTag<std::uint32_t>;
inline constexpr PixelTag kPixels;
inline constexpr hn::RebindToSigned<PixelTag> kInts;
inline constexpr hn::Rebind<float, PixelTag> kFloats;
inline constexpr hn::Repartition<std::int16_t, PixelTag> kShorts;
inline constexpr hn::Repartition<std::uint16_t, PixelTag> kUnsignedShorts;
inline constexpr hn::Repartition<std::uint8_t, PixelTag> kBytes;
using Pixels = hn::Vec<PixelTag>;
using Ints = hn::Vec<decltype(kInts)>;
using Floats = hn::Vec<decltype(kFloats)>;
using Shorts = hn::Vec<decltype(kShorts)>;

inline constexpr int kLanes = hn::MaxLanes(kPixels);
inline constexpr int kCellVectors = kCellPixels / kLanes;

/// Calls `visit(i)` for each vector of a cell. GCC may apply an unrolling pragma to the loop
/// around.
template <typename Visit>
HWY_INLINE void for_each_vector(Visit visit) {
  [&]<int... Index>(std::integer_sequence<int, Index...>) HWY_ATTR __attribute__((always_inline)) {
    (visit(Index), ...);
  }(std::make_integer_sequence<int, kCellVectors>());
}

HWY_INLINE Floats splat(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE Pixels load(const CellPixels& cell, int vector) {
  return hn::LoadU(kPixels, cell.pixel.data() + vector * kLanes);
}

HWY_INLINE void put(Pixels pixels, CellPixels& cell, int vector) {
  hn::StoreU(pixels, kPixels, cell.pixel.data() + vector * kLanes);
}

HWY_INLINE void put(Pixels pixels, const Through& through, int cell, int vector) {
  const auto put_row = [&](auto part, int pixel) HWY_ATTR {
    std::byte* const row = through.corner + pixel / kCellWidth * through.stride;
    __builtin_prefetch(row + (cell + 8) * kCellWidth * 4, 1);
    hn::StoreU(part, hn::DFromV<decltype(part)>(),
               reinterpret_cast<std::uint32_t*>(row) + cell * kCellWidth + pixel % kCellWidth);
  };
#if HWY_TARGET == HWY_AVX3
  put_row(hn::LowerHalf(pixels), vector * kLanes);
  put_row(hn::UpperHalf(hn::Half<PixelTag>(), pixels), vector * kLanes + kCellWidth);
#else
  put_row(pixels, vector * kLanes);
#endif
}

/// AVX2's own gather is no faster than these loads, and QEMU 7.2 gets it wrong.
HWY_INLINE Pixels gathered(const std::uint32_t* words, Ints indexes) {
#if HWY_TARGET == HWY_AVX2
  HWY_ALIGN std::int32_t at[kLanes];
  hn::Store(indexes, kInts, at);
  const auto word = [&](int lane) { return static_cast<int>(words[at[lane]]); };
  return {
      _mm256_setr_epi32(word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7))};
#else
  return hn::GatherIndex(kPixels, words, indexes);
#endif
}

/// Rounds a number from 0 to 65535 into the low half of each lane. The high half is junk.
HWY_INLINE Pixels rounded(Floats value) {
  return hn::BitCast(kPixels, value + splat(0x1p23F));
}

/// Each lane's bytes, rearranged: byte i of the result is the one that byte i of `order` names.
HWY_INLINE Pixels shuffle_bytes(Pixels lanes, std::uint32_t order) {
  HWY_ALIGN static constexpr std::uint32_t kLaneStarts[4] = {0, 0x04040404, 0x08080808, 0x0c0c0c0c};
  return hn::TableLookupBytes(lanes,
                              hn::LoadDup128(kPixels, kLaneStarts) + hn::Set(kPixels, order));
}

// A weight is 32767 for 1, in both halves of a pixel's lane.

HWY_INLINE Shorts weight_of_byte(Pixels lanes, std::uint32_t byte) {
  const Pixels doubled = shuffle_bytes(lanes, byte * 0x01010101);
  return hn::BitCast(kShorts, hn::ShiftRight<1>(hn::BitCast(kUnsignedShorts, doubled)));
}

/// `value` is from 0 to 32767.
HWY_INLINE Shorts weight_of(Floats value) {
  return hn::BitCast(kShorts, shuffle_bytes(rounded(value), 0x01000100));
}

HWY_INLINE Shorts red_blue(Pixels pixels) {
  return hn::BitCast(kShorts, pixels & hn::Set(kPixels, 0x00ff00ff));
}

HWY_INLINE Shorts alpha_green(Pixels pixels) {
  return hn::BitCast(kShorts, hn::ShiftRight<8>(hn::BitCast(kUnsignedShorts, pixels)));
}

/// Adds a share of signed changes to the channels. None may leave the range of a byte.
HWY_INLINE Pixels changed(Pixels pixels, Shorts red_blue_by, Shorts alpha_green_by, Shorts weight) {
  return hn::BitCast(kPixels, hn::BitCast(kShorts, pixels) +
                                  hn::MulFixedPoint15(red_blue_by, weight) +
                                  hn::ShiftLeft<8>(hn::MulFixedPoint15(alpha_green_by, weight)));
}

HWY_INLINE Pixels scaled(Pixels pixels, Shorts weight) {
  return changed(hn::Zero(kPixels), red_blue(pixels), alpha_green(pixels), weight);
}

HWY_INLINE Pixels mixed(Pixels from, Pixels to, Shorts weight) {
  return changed(from, red_blue(to) - red_blue(from), alpha_green(to) - alpha_green(from), weight);
}

HWY_INLINE Pixels over(Pixels source, Pixels below) {
  const Pixels remaining = scaled(below, weight_of_byte(hn::Not(source), 3));
  return hn::BitCast(kPixels,
                     hn::SaturatedAdd(hn::BitCast(kBytes, source), hn::BitCast(kBytes, remaining)));
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
