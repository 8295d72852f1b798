// Filling, blending and storing cells. Included once per instruction set.
#if defined(STEADYLIGHT_COMPOSITE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_COMPOSITE_INL_H
#undef STEADYLIGHT_COMPOSITE_INL_H
#else
#define STEADYLIGHT_COMPOSITE_INL_H
#endif

#include "render/cpu/blend_modes-inl.h"
#include "render/cpu/pixel_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

/// Sets each vector of the cells to `make(cell, vector)`.
template <typename Make>
HWY_INLINE void rewrite(CellMask cells, CellPixels* tile, Make make) {
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    for_each_vector([&](int i) HWY_ATTR { put(make(cell, i), tile[cell], i); });
  }
}

inline void fill(std::uint32_t color, CellMask cells, CellPixels* tile) {
  rewrite(cells, tile, [&](int, int) HWY_ATTR { return hn::Set(kPixels, color); });
}

/// Whole rows of runs, since memory takes pixels fastest in order.
inline void fill_through(std::uint32_t color, const Through& through) {
  const hn::CappedTag<std::uint32_t, kCellWidth> row_tag;
  const std::size_t stride = through.stride;
  for (CellMask cells = through.cells; cells != 0;) {
    const auto [first, count] = take_run(cells);
    std::byte* row = through.corner + first * kCellWidth * sizeof(color);
    for (int y = 0; y < kCellHeight; ++y, row += stride) {
      HWY_UNROLL(2)
      for (int x = 0; x < count * kCellWidth; x += hn::MaxLanes(row_tag))
        hn::StoreU(hn::Set(row_tag, color), row_tag, reinterpret_cast<std::uint32_t*>(row) + x);
    }
  }
}

/// The weights of one vector's pixels.
HWY_INLINE Shorts weight_of(const CellAlphas& cover, int vector) {
  constexpr int kBlock = 16;
  alignas(64) static constexpr auto kSpread = [] {
    std::array<std::uint32_t, kBlock> order{};
    for (int i = 0; i < kBlock; ++i) order[i] = i * 0x01010101;
    return order;
  }();
  const int first = vector * kLanes;
  const auto doubled =
      hn::TableLookupBytes(hn::LoadDup128(kBytes, &cover.alpha[first / kBlock * kBlock]),
                           hn::Load(kPixels, &kSpread[first % kBlock]));
  return hn::BitCast(kShorts, hn::ShiftRight<1>(hn::BitCast(kUnsignedShorts, doubled)));
}

template <typename Source>
HWY_INLINE void blend_from(Source source, bool replaces, const TileCover cover, CellMask cells,
                           CellPixels* HWY_RESTRICT tile) {
  if (replaces) {
    rewrite(cells & cover.solid, tile, source);
    rewrite(cells & cover.partial, tile, [&](int cell, int i) HWY_ATTR {
      return mixed(load(tile[cell], i), source(cell, i), weight_of(cover.alphas_of(cell), i));
    });
  } else {
    rewrite(cells & cover.solid, tile,
            [&](int cell, int i) HWY_ATTR { return over(source(cell, i), load(tile[cell], i)); });
    rewrite(cells & cover.partial, tile, [&](int cell, int i) HWY_ATTR {
      return over(scaled(source(cell, i), weight_of(cover.alphas_of(cell), i)),
                  load(tile[cell], i));
    });
  }
}

inline void blend(const BlendSource& source, const TileCover& cover, CellMask cells,
                  CellPixels* tile) {
  if (const CellPixels* from = source.cells) {
    blend_from([from](int cell, int i) HWY_ATTR { return load(from[cell], i); }, source.replaces,
               cover, cells, tile);
  } else {
    blend_from([color = source.color](int, int) HWY_ATTR { return hn::Set(kPixels, color); },
               source.replaces, cover, cells, tile);
  }
}

inline void blend_layer(const CellPixels* layer, float opacity, BlendMode mode, CellMask cells,
                        CellPixels* tile) {
  if (mode != BlendMode::Normal) return blend_by_mode(layer, opacity, mode, cells, tile);
  if (opacity == 1) return blend({.cells = layer}, {.solid = cells}, cells, tile);
  rewrite(cells, tile, [=, weight = weight_of(splat(opacity * 32767))](int cell, int i) HWY_ATTR {
    return over(scaled(load(layer[cell], i), weight), load(tile[cell], i));
  });
}

inline void apply_mask(const CellPixels* mask, bool luminance, CellMask cells, CellPixels* tile) {
  rewrite(cells, tile, [&](int cell, int i) HWY_ATTR {
    const Pixels by = load(mask[cell], i);
    if (!luminance) return scaled(load(tile[cell], i), weight_of_byte(by, 3));
    const Floats level = splat(0.2125F) * channel<16>(by) + splat(0.7154F) * channel<8>(by) +
                         splat(0.0721F) * channel<0>(by);
    return scaled(load(tile[cell], i), weight_of_byte(rounded(level), 0));
  });
}

/// Writes the first `count` pixels of a row of a cell.
template <PixelLayout Layout>
HWY_INLINE void store_pixels(const std::uint32_t* from, int count, std::byte* to) {
  if constexpr (Layout == PixelLayout::Argb8888) {
    const hn::CappedTag<std::uint32_t, kCellWidth> row;
    if (count < kCellWidth) return void(std::memcpy(to, from, count * sizeof(*from)));
    for (std::size_t x = 0; x < kCellWidth; x += hn::Lanes(row))
      hn::StoreU(hn::LoadU(row, from + x), row, reinterpret_cast<std::uint32_t*>(to) + x);
  } else {
    std::array<std::uint16_t, kCellWidth> packed;
    for (int x = 0; x < kCellWidth; ++x) packed[x] = rgb565_of(from[x]);
    std::memcpy(to, packed.data(), count * sizeof(packed[0]));
  }
}

template <PixelLayout Layout>
void store_as(const CellPixels* tile, CellMask cells, TileOrigin origin, const PixelView& target) {
  constexpr std::ptrdiff_t kPixelBytes = Layout == PixelLayout::Argb8888 ? 4 : 2;
  const int rows = std::min(kCellHeight, target.height - origin.y);
  const int width = target.width;
  const std::size_t stride = target.stride;
  std::byte* const corner = target.row(origin.y) + origin.x * kPixelBytes;
  const auto store_cell = [&](int cell, int row_count, int count) HWY_ATTR
      __attribute__((always_inline)) {
        std::byte* to = corner + cell * kCellWidth * kPixelBytes;
        HWY_UNROLL(4)
        for (int row = 0; row < row_count; ++row, to += stride)
          store_pixels<Layout>(&tile[cell].pixel[row * kCellWidth], count, to);
      };
  const int whole = rows == kCellHeight ? std::min((width - origin.x) / kCellWidth, kTileCells) : 0;
  const CellMask inner = whole > 0 ? cells & cell_range(0, whole) : 0;
  for (CellMask left = inner; left != 0;)
    store_cell(take_first_cell(left), kCellHeight, kCellWidth);
  for (CellMask left = cells ^ inner; left != 0;) {
    const int cell = take_first_cell(left);
    store_cell(cell, rows, std::min(kCellWidth, width - origin.x - cell * kCellWidth));
  }
}

inline void store(const CellPixels* tile, CellMask cells, TileOrigin origin,
                  const PixelView& target) {
  if (target.layout == PixelLayout::Rgb565)
    return store_as<PixelLayout::Rgb565>(tile, cells, origin, target);
  store_as<PixelLayout::Argb8888>(tile, cells, origin, target);
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
