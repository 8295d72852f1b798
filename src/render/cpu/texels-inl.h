// Fetching and mixing the pixels of images. Included once per instruction set.
#if defined(STEADYLIGHT_TEXELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_TEXELS_INL_H
#undef STEADYLIGHT_TEXELS_INL_H
#else
#define STEADYLIGHT_TEXELS_INL_H
#endif

#include <algorithm>

#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Vectors that hold no more than one row of a cell.
using RowTag = hn::CappedTag<std::uint32_t, kCellWidth>;
inline constexpr RowTag kRow;
inline constexpr hn::Repartition<std::int16_t, RowTag> kRowShorts;
inline constexpr int kRowLanes = hn::MaxLanes(kRow);
using RowWords = hn::Vec<RowTag>;

template <typename Vector>
HWY_INLINE RowWords row_part(Vector lanes) {
  if constexpr (sizeof(Vector) == sizeof(RowWords)) {
    return hn::BitCast(kRow, lanes);
  } else {
    return row_part(hn::LowerHalf(lanes));
  }
}

HWY_INLINE RowWords row_of(std::uint32_t word) {
  return hn::Set(kRow, word);
}

HWY_INLINE bool is_zero(RowWords words) {
  return hn::AllTrue(kRow, words == hn::Zero(kRow));
}

HWY_INLINE void put_row(RowWords pixels, const Through& rows, int x, int y) {
  hn::StoreU(pixels, kRow, reinterpret_cast<std::uint32_t*>(rows.corner + y * rows.stride) + x);
}

/// Where shaded cells go: to the tile, or past it to the target.
struct ShadedCells {
  /// The cell's rows, as if it were the first of a tile.
  HWY_INLINE Through rows_of(int cell) const {
    constexpr std::size_t kRowBytes = kCellWidth * sizeof(std::uint32_t);
    if ((through.cells >> cell & 1) != 0)
      return {1, through.corner + cell * kRowBytes, through.stride};
    return {1, reinterpret_cast<std::byte*>(&tile[cell]), kRowBytes};
  }

  /// Sets each vector of the cells to `change(pixels)`, of what the tile has there.
  template <typename Change>
  HWY_INLINE void change_all(CellMask cells, Change change) const {
    while (cells != 0) {
      const int cell = take_first_cell(cells);
      const Through to = rows_of(cell);
      HWY_UNROLL(4)
      for (int i = 0; i < kCellVectors; ++i) put(change(load(tile[cell], i)), to, 0, i);
    }
  }

  CellPixels* tile;
  Through through;
};

/// Pixels with each channel in 16 bits.
template <typename Tag>
struct Channels {
  using Halves = hn::Vec<hn::Repartition<std::int16_t, Tag>>;

  static HWY_INLINE Channels of(hn::Vec<Tag> pixels) {
    const hn::Repartition<std::int16_t, Tag> halves;
    const hn::Repartition<std::uint16_t, Tag> unsigned_halves;
    return {hn::BitCast(halves, pixels & hn::Set(Tag(), 0x00ff00ff)),
            hn::BitCast(halves, hn::ShiftRight<8>(hn::BitCast(unsigned_halves, pixels)))};
  }
  HWY_INLINE Channels towards(const Channels& other, Halves weight) const {
    return {red_blue + hn::MulFixedPoint15(other.red_blue - red_blue, weight),
            alpha_green + hn::MulFixedPoint15(other.alpha_green - alpha_green, weight)};
  }
  HWY_INLINE hn::Vec<Tag> packed() const {
    return hn::BitCast(Tag(), red_blue | hn::ShiftLeft<8>(alpha_green));
  }

  Halves red_blue;
  Halves alpha_green;
};

/// The texels to the left and the right of each pixel.
template <typename Tag>
struct TexelPairs {
  HWY_INLINE Channels<Tag> mixed(typename Channels<Tag>::Halves weight) const {
    return before.towards(after, weight);
  }

  Channels<Tag> before;
  Channels<Tag> after;
};

/// The two pixels of an image between which a coordinate lies, along one axis. They are next to
/// each other, unless the image wraps there or has only one.
struct Neighbours {
  Neighbours() = default;
  HWY_INLINE Neighbours(Floats position, int size, bool repeats) {
    const Floats extent = splat(static_cast<float>(size));
    Floats at = position - splat(0.5F);
    if (repeats) at -= hn::Floor(at / extent) * extent;
    at = hn::Min(hn::Max(at, hn::Zero(kFloats)), repeats ? extent : extent - splat(1));
    const int last = repeats ? size - 1 : std::max(size - 2, 0);
    const Floats whole = hn::Min(hn::Floor(at), splat(static_cast<float>(last)));
    weight = weight_of((at - whole) * splat(32767));
    before = hn::BitCast(kInts, rounded(whole) & hn::Set(kPixels, 0x7fffff));
    after = before + hn::Set(kInts, 1);
    after = hn::IfThenZeroElse(after == hn::Set(kInts, size), after);
  }

  Ints before;
  Ints after;
  Shorts weight;
};

/// A vector in memory, whose lanes can serve as addresses.
template <typename Tag>
struct Offsets {
  HWY_INLINE void assign(hn::Vec<Tag> lanes) { hn::StoreU(lanes, Tag(), lane.data()); }
  HWY_INLINE hn::Vec<Tag> vector() const { return hn::LoadU(Tag(), lane.data()); }

  std::array<std::uint32_t, hn::MaxLanes(Tag())> lane;
};

/// Joins the blocks of four lanes that `block(first_lane)` makes.
template <typename Tag, typename Block>
HWY_INLINE hn::Vec<Tag> joined_blocks(Tag tag, Block block, std::size_t first = 0) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return block(first);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, joined_blocks(half, block, first + hn::MaxLanes(half)),
                       joined_blocks(half, block, first));
  }
}

/// The first `Bytes` bytes of a block.
template <std::size_t Bytes>
HWY_INLINE hn::Vec128<std::uint32_t> load_block(const void* from) {
  const hn::Full128<std::uint8_t> block;
  const auto bytes =
      hn::LoadU(hn::FixedTag<std::uint8_t, Bytes>(), static_cast<const std::uint8_t*>(from));
  if constexpr (Bytes == 16) {
    return hn::BitCast(hn::Full128<std::uint32_t>(), bytes);
  } else {
    return hn::BitCast(hn::Full128<std::uint32_t>(),
                       hn::Vec<decltype(block)>{hn::ZeroExtendVector(block, bytes)});
  }
}

/// How the texels of a vector of columns are fetched, in each row of an upright image.
struct ColumnGroup {
  enum class Fetch : std::uint8_t {
    /// Each four columns share one load of 16 bytes, from which a shuffle picks what they need.
    Windows,
    /// One load for each column.
    Pairs,
    /// The source's at().
    Gathers,
  };

  /// The leftmost column that each four need, unless the image wraps among them.
  static HWY_INLINE RowWords first_columns(RowWords before, int at_most) {
    return hn::Min(hn::Min(hn::Broadcast<0>(before), hn::Broadcast<3>(before)), row_of(at_most));
  }
  /// For pick(): the byte at `offset` for a lane's low half, and `apart` further for its high one.
  static HWY_INLINE RowWords picker(RowWords offset, std::uint32_t apart) {
    return (offset | hn::ShiftLeft<16>(offset)) + row_of(0x80008000 + (apart << 16));
  }
  static HWY_INLINE hn::Vec<decltype(kRowShorts)> pick(RowWords windows, RowWords picker) {
    return hn::BitCast(kRowShorts, hn::TableLookupBytesOr0(windows, picker));
  }

  /// `starts` are in bytes from the start of a row.
  HWY_INLINE void use_windows(RowWords starts, RowWords within) {
    Offsets<RowTag> lanes;
    lanes.assign(starts);
    for (std::size_t i = 0; i < window_starts.size(); ++i) window_starts[i] = lanes.lane[4 * i];
    places.assign(within);
    fetch = Fetch::Windows;
  }
  HWY_INLINE RowWords windows_in(const void* row) const {
    return joined_blocks(kRow, [&](std::size_t lane) HWY_ATTR {
      return load_block<16>(static_cast<const std::byte*>(row) + window_starts[lane / 4]);
    });
  }

  Offsets<RowTag> weights;
  /// What these are is up to the source of texels.
  Offsets<RowTag> places;
  std::array<std::uint32_t, kRowLanes / 4> window_starts;
  Fetch fetch;
};

/// Texels of four bytes. Like any source of texels it has at(), which serves everywhere, and plan()
/// and fetch_rows(), which give the same sooner for most columns of an upright image.
struct RgbTexels {
  HWY_INLINE Pixels at(Ints x, Ints y) const {
    return gathered(pixels, y * hn::Set(kInts, stride) + x);
  }

  /// Each texel of `offsets` and the one after it, in one load.
  template <typename Tag>
  static HWY_INLINE TexelPairs<Tag> adjacent(const std::uint32_t* from,
                                             const Offsets<Tag>& offsets) {
    const auto two_pairs = [&](std::size_t lane) HWY_ATTR {
      return hn::InterleaveLower(load_block<8>(from + offsets.lane[lane]),
                                 load_block<8>(from + offsets.lane[lane + 1]));
    };
    const hn::Repartition<std::uint64_t, Tag> twos;
    const auto low = hn::BitCast(twos, joined_blocks(Tag(), two_pairs));
    const auto high = hn::BitCast(twos, joined_blocks(Tag(), two_pairs, 2));
    return {Channels<Tag>::of(hn::BitCast(Tag(), hn::InterleaveLower(twos, low, high))),
            Channels<Tag>::of(hn::BitCast(Tag(), hn::InterleaveUpper(twos, low, high)))};
  }

  HWY_INLINE void plan(RowWords before, RowWords after, ColumnGroup& columns) const {
    const RowWords first = ColumnGroup::first_columns(before, width - 5);
    if (!is_zero(after - before - row_of(1))) {
      columns.fetch = ColumnGroup::Fetch::Gathers;
    } else if (width >= 5 && is_zero(hn::ShiftRight<2>(before - first))) {
      columns.use_windows(hn::ShiftLeft<2>(first),
                          ColumnGroup::picker(hn::ShiftLeft<2>(before - first), 2));
    } else {
      columns.fetch = ColumnGroup::Fetch::Pairs;
      columns.places.assign(before);
    }
  }

  /// Calls `use(fetch)`, where fetch(y) gives the pairs of these columns in row y.
  template <typename Use>
  HWY_INLINE void fetch_rows(const ColumnGroup& columns, Use use) const {
    if (columns.fetch == ColumnGroup::Fetch::Pairs)
      return use([&](int y) HWY_ATTR { return adjacent(row(y), columns.places); });
    const RowWords red_blue = columns.places.vector();
    const RowWords alpha_green = red_blue + row_of(0x00010001);
    const auto texels = [&](const std::uint32_t* from) HWY_ATTR {
      const RowWords windows = columns.windows_in(from);
      return Channels<RowTag>{ColumnGroup::pick(windows, red_blue),
                              ColumnGroup::pick(windows, alpha_green)};
    };
    use([&](int y) HWY_ATTR { return TexelPairs<RowTag>{texels(row(y)), texels(row(y) + 1)}; });
  }

  const std::uint32_t* row(int y) const { return pixels + static_cast<std::ptrdiff_t>(y) * stride; }

  int width;
  int height;
  /// In pixels.
  int stride;
  const std::uint32_t* pixels;
};

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
