// Frames of cameras and other producers, read in place. Included once per instruction set.
#if defined(STEADYLIGHT_VIDEO_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_VIDEO_INL_H
#undef STEADYLIGHT_VIDEO_INL_H
#else
#define STEADYLIGHT_VIDEO_INL_H
#endif

#include "displaylist/video_frame.h"
#include "render/cpu/image-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Texels of NV12 if `Planar`, or else of YUYV. They hold V and U in the places of red and blue,
/// and Y in both others, and become colours once they have been mixed.
template <bool Planar>
class YuvTexels {
 public:
  explicit YuvTexels(const displaylist::VideoFrame& frame)
      : width(frame.width),
        height(frame.height),
        stride_(frame.stride),
        luma_(frame.memory.get()),
        chroma_offset_(frame.chroma_offset) {}

  HWY_INLINE Pixels at(Ints x, Ints y) const {
    const Ints row = y * hn::Set(kInts, stride_);
    if constexpr (Planar) {
      const Ints chroma = hn::Set(kInts, chroma_offset_) +
                          hn::ShiftRight<1>(y) * hn::Set(kInts, stride_) +
                          hn::AndNot(hn::Set(kInts, 1), x);
      return bytes_of_word(chroma, 0x80018000, chroma & hn::Set(kInts, 3), 0) |
             bytes_of_word(row + x, 0x00800080, x & hn::Set(kInts, 3), 8);
    } else {
      return bytes_of_word(row + x + x, 0x00030001, (x + x) & hn::Set(kInts, 2), 8);
    }
  }

  /// A place is the column of a lane's left texel within its window, and that of its right one.
  HWY_INLINE void plan(RowWords before, RowWords after, ColumnGroup& columns) const {
    constexpr int kWindowPixels = 16 >> kShift;
    const RowWords first = even(ColumnGroup::first_columns(before, width + 1 - kWindowPixels));
    const RowWords left = before - first;
    const RowWords right = after - first;
    columns.fetch = ColumnGroup::Fetch::Gathers;
    if (width >= kWindowPixels && is_zero(hn::ShiftRight<4 - kShift>(left | right)))
      columns.use_windows(hn::ShiftLeft<kShift>(first), left | hn::ShiftLeft<16>(right));
  }

  template <typename Use>
  HWY_INLINE void fetch_rows(const ColumnGroup& columns, Use use) const {
    const auto pickers = [&](RowWords x) HWY_ATTR {
      return std::array{
          ColumnGroup::picker(hn::ShiftLeft<kShift>(even(x)) + row_of(kShift), 1 + kShift),
          ColumnGroup::picker(hn::ShiftLeft<kShift>(x), 0)};
    };
    const auto left = pickers(columns.places.vector() & row_of(0xffff));
    const auto right = pickers(hn::ShiftRight<16>(columns.places.vector()));
    use([&](std::ptrdiff_t y) HWY_ATTR {
      const RowWords luma = columns.windows_in(luma_ + y * stride_);
      const RowWords chroma =
          Planar ? columns.windows_in(luma_ + chroma_offset_ + (y >> 1) * stride_) : luma;
      return TexelPairs<RowTag>{
          {ColumnGroup::pick(chroma, left[0]), ColumnGroup::pick(luma, left[1])},
          {ColumnGroup::pick(chroma, right[0]), ColumnGroup::pick(luma, right[1])}};
    });
  }

  int width;
  int height;

 private:
  /// From a column to the offset of its Y.
  static constexpr int kShift = Planar ? 0 : 1;

  static HWY_INLINE RowWords even(RowWords x) { return hn::AndNot(row_of(1), x); }

  /// Rearranges the words that hold the bytes at `offset`. `order` names a byte for each place, or
  /// 0x80 for none, and `skip` is added to two of its places: those from bits `at` and `at` + 16.
  HWY_INLINE Pixels bytes_of_word(Ints offset, std::uint32_t order, Ints skip, int at) const {
    HWY_ALIGN static constexpr std::uint32_t kLaneStarts[4] = {0, 0x04040404, 0x08080808,
                                                               0x0c0c0c0c};
    const Pixels words =
        gathered(reinterpret_cast<const std::uint32_t*>(luma_), hn::ShiftRight<2>(offset));
    const Pixels skips =
        hn::BitCast(kPixels, hn::ShiftLeftSame(skip | hn::ShiftLeft<16>(skip), at));
    return hn::TableLookupBytesOr0(
        words, hn::LoadDup128(kPixels, kLaneStarts) + hn::Set(kPixels, order) + skips);
  }

  int stride_;
  const std::byte* luma_;
  int chroma_offset_;
};

/// Turns the texels of YuvTexels into colours. It counts in 32nds of a level.
inline void convert_yuv(const YuvToRgb& yuv, CellMask cells, const ShadedCells shaded) {
  const auto gains = [](float high, float low) HWY_ATTR {
    const auto fixed = [](float gain) {
      return static_cast<std::uint32_t>(static_cast<int>(std::floor(gain * 8192 + 0.5F))) & 0xffff;
    };
    return hn::BitCast(kShorts, hn::Set(kPixels, fixed(high) << 16 | fixed(low)));
  };
  const Shorts luma_gain = gains(yuv.luma_gain, yuv.luma_gain);
  const Shorts red_blue_gain = gains(yuv.red_per_v, yuv.blue_per_u);
  const Shorts green_gain = gains(yuv.green_per_v, yuv.green_per_u);
  const Shorts black =
      hn::Set(kShorts, static_cast<std::int16_t>(16.5F - yuv.black * yuv.luma_gain * 32));
  shaded.change_all(cells, [=](Pixels texels) HWY_ATTR {
    const Shorts chroma = hn::ShiftLeft<7>(red_blue(texels) - hn::Set(kShorts, 128));
    const Shorts luma =
        hn::MulFixedPoint15(hn::ShiftLeft<7>(alpha_green(texels)), luma_gain) + black;
    const auto level = [&](Shorts tint) HWY_ATTR {
      return hn::Min(hn::Max(hn::ShiftRight<5>(luma + tint), hn::Zero(kShorts)),
                     hn::Set(kShorts, 255));
    };
    const Shorts greens = hn::MulFixedPoint15(chroma, green_gain);
    const Shorts green =
        greens + hn::BitCast(kShorts, hn::ShiftRight<16>(hn::BitCast(kPixels, greens)));
    return hn::BitCast(kPixels, level(hn::MulFixedPoint15(chroma, red_blue_gain)) |
                                    hn::ShiftLeft<8>(level(green))) |
           hn::Set(kPixels, 0xff000000);
  });
}

template <typename Texels>
void sample_yuv(const Texels& texels, const Shader& shader, TileOrigin origin, CellMask cells,
                CellPixels* tile) {
  if (is_upright(shader.to_paint)) return sample_upright(texels, shader, origin, cells, {tile});
  sample_anywhere(texels, shader, origin, cells, {tile});
}

inline void shade_video(const Shader& shader, TileOrigin origin, CellMask cells, CellPixels* tile,
                        const Through& through) {
  using enum displaylist::VideoFormat;
  const displaylist::VideoFrame& frame = *shader.video;
  const ShadedCells shaded{tile, through};
  if (frame.is_yuv()) {
    if (frame.format == Nv12) sample_yuv(YuvTexels<true>(frame), shader, origin, cells, tile);
    if (frame.format == Yuyv) sample_yuv(YuvTexels<false>(frame), shader, origin, cells, tile);
    convert_yuv(YuvToRgb(frame), cells, shaded);
  } else {
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(frame.memory.get());
    sample_rgb({frame.width, frame.height, frame.stride / 4, pixels}, shader, origin, cells,
               {tile});
    const std::uint32_t order =
        frame.format == Xbgr8888 || frame.format == Abgr8888 ? 0x03000102 : 0x03020100;
    const Pixels opaque = hn::Set(kPixels, frame.has_alpha() ? 0 : 0xff000000);
    shaded.change_all(
        cells, [=](Pixels texels) HWY_ATTR { return shuffle_bytes(texels, order) | opaque; });
  }
  fade_image(shader, frame.width, frame.height, origin, cells, tile);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
