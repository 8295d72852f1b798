// Frames of cameras and other producers, read in place. Included once per instruction set.
#if defined(STEADYLIGHT_VIDEO_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_VIDEO_INL_H
#undef STEADYLIGHT_VIDEO_INL_H
#else
#define STEADYLIGHT_VIDEO_INL_H
#endif

#include "displaylist/video_frame.h"
#include "render/cpu/blend_modes-inl.h"
#include "render/cpu/image-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// YUV texels hold Y, U and V in the places of red, green and blue until they have been mixed.
class VideoTexels {
 public:
  explicit VideoTexels(const displaylist::VideoFrame& frame)
      : width(frame.width), height(frame.height), frame_(frame), yuv_(frame) {}

  HWY_INLINE Pixels at(Ints x, Ints y) const {
    using enum displaylist::VideoFormat;
    const Ints stride = hn::Set(kInts, frame_.stride);
    const Ints row = y * stride;
    if (!frame_.is_yuv()) return word_at(row + hn::ShiftLeft<2>(x));
    const Ints pair = hn::AndNot(hn::Set(kInts, 1), x);
    if (frame_.format == Yuyv) {
      const Ints start = row + pair + pair;
      return packed(bytes_at(row + x + x), bytes_at(start + hn::Set(kInts, 1)),
                    bytes_at(start + hn::Set(kInts, 3)));
    }
    const Pixels chroma =
        bytes_at(hn::Set(kInts, frame_.chroma_offset) + hn::ShiftRight<1>(y) * stride + pair);
    return packed(bytes_at(row + x), chroma, hn::ShiftRight<8>(chroma));
  }

  HWY_INLINE Pixels color_of(Pixels texels) const {
    using enum displaylist::VideoFormat;
    const Pixels opaque = hn::Set(kPixels, frame_.has_alpha() ? 0 : 0xff000000);
    if (frame_.format == Xbgr8888 || frame_.format == Abgr8888)
      return shuffle_bytes(texels, 0x03000102) | opaque;
    if (!frame_.is_yuv()) return texels | opaque;
    const Floats luma = (channel<16>(texels) - splat(yuv_.black)) * splat(yuv_.luma_gain);
    const Floats u = channel<8>(texels) - splat(128);
    const Floats v = channel<0>(texels) - splat(128);
    const auto level = [&](Floats tint) HWY_ATTR {
      return rounded(hn::Min(hn::Max(luma + tint, hn::Zero(kFloats)), splat(255)));
    };
    return packed(level(v * splat(yuv_.red_per_v)),
                  level(u * splat(yuv_.green_per_u) + v * splat(yuv_.green_per_v)),
                  level(u * splat(yuv_.blue_per_u))) |
           opaque;
  }

  int width;
  int height;

 private:
  HWY_INLINE Pixels word_at(Ints offset) const {
    return hn::GatherIndex(kPixels, reinterpret_cast<const std::uint32_t*>(frame_.memory.get()),
                           hn::ShiftRight<2>(offset));
  }
  /// The byte at `offset` and, if that is even, the next. The rest is junk.
  HWY_INLINE Pixels bytes_at(Ints offset) const {
    const Pixels first = hn::BitCast(kPixels, offset) & hn::Set(kPixels, 3);
    HWY_ALIGN static constexpr std::uint32_t kOrders[4] = {0x100, 0x504, 0x908, 0xd0c};
    const Pixels order = hn::LoadDup128(kPixels, kOrders) + first + hn::ShiftLeft<8>(first);
    return hn::TableLookupBytes(word_at(offset), order & hn::Set(kPixels, 0xf0f));
  }
  static HWY_INLINE Pixels packed(Pixels red, Pixels green, Pixels blue) {
    const Pixels byte = hn::Set(kPixels, 0xff);
    return hn::ShiftLeft<16>(red & byte) | hn::ShiftLeft<8>(green & byte) | (blue & byte);
  }

  const displaylist::VideoFrame& frame_;
  YuvToRgb yuv_;
};

inline void shade_video(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile) {
  sample(VideoTexels(*shader.video), shader, origin, cells, tile);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
