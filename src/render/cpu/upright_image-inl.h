// Images that are only scaled, mirrored and moved. Included once per instruction set.
#if defined(STEADYLIGHT_UPRIGHT_IMAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_UPRIGHT_IMAGE_INL_H
#undef STEADYLIGHT_UPRIGHT_IMAGE_INL_H
#else
#define STEADYLIGHT_UPRIGHT_IMAGE_INL_H
#endif

#include <vector>

#include "render/cpu/paint_grid-inl.h"
#include "render/cpu/texels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::render::HWY_NAMESPACE {

inline bool is_upright(const Transform& map) {
  return map.is_affine() && map.b == 0 && map.c == 0;
}

/// How the pixels of a tile map to an image, across or down.
struct ImageAxis {
  /// Of the pixels from `first` on.
  HWY_INLINE Neighbours neighbours(int first) const {
    const Floats centres =
        hn::ConvertTo(kFloats, lane_numbers()) + splat(static_cast<float>(origin + first) + 0.5F);
    return {centres * splat(scale) + splat(shift), size, repeats};
  }
  bool operator==(const ImageAxis&) const = default;

  float scale = 0;
  float shift = 0;
  int origin = 0;
  int size = 0;
  bool repeats = false;
};

/// The columns of a tile. They are the same in every band.
struct TileColumns {
  ImageAxis axis;
  CellMask planned = 0;
  std::array<ColumnGroup, kTileCells * kCellWidth / kRowLanes> groups;
};

/// Each thread keeps the last few, enough for a band of a 4K picture or a row of icons.
template <typename Texels>
const TileColumns& planned_columns(const Texels& image, const ImageAxis& axis, CellMask cells) {
  constexpr std::size_t kKept = 16;
  thread_local std::vector<TileColumns> kept;
  auto columns = std::ranges::find(kept, axis, &TileColumns::axis);
  if (columns == kept.end()) {
    thread_local std::size_t misses = 0;
    if (kept.size() < kKept) kept.emplace_back();
    columns = kept.size() < kKept ? kept.end() - 1 : kept.begin() + ++misses % kKept;
    columns->axis = axis;
    columns->planned = 0;
  }
  for (CellMask left = cells & ~columns->planned; left != 0;) {
    const int first = take_first_cell(left) * kCellWidth;
    for (int x = first; x < first + kCellWidth; x += kRowLanes) {
      const Neighbours neighbours = axis.neighbours(x);
      ColumnGroup& group = columns->groups[x / kRowLanes];
      group.weights.assign(row_part(neighbours.weight));
      image.plan(row_part(neighbours.before), row_part(neighbours.after), group);
    }
  }
  columns->planned |= cells;
  return *columns;
}

/// The rows of an upright image that the four rows of a band lie between.
class BandRows {
 public:
  HWY_INLINE explicit BandRows(const Neighbours& y) {
    above_.assign(row_part(y.before));
    below_.assign(row_part(y.after));
    weights_.assign(row_part(y.weight));
  }

  /// Writes a vector to each row of a cell. Rows of the image that they share are mixed once.
  template <typename Fetch>
  HWY_INLINE void mix(Fetch fetch, RowWords across, const Through to, int x) const {
    const auto mixed_row = [&](std::uint32_t y) HWY_ATTR __attribute__((always_inline)) {
      return fetch(static_cast<int>(y)).mixed(hn::BitCast(kRowShorts, across));
    };
    Channels<RowTag> upper = mixed_row(above_.lane[0]);
    Channels<RowTag> lower = mixed_row(below_.lane[0]);
    HWY_UNROLL(4)
    for (int row = 0; row < kCellHeight; ++row) {
      if (row > 0 && above_.lane[row] != above_.lane[row - 1]) {
        upper = above_.lane[row] == below_.lane[row - 1] ? lower : mixed_row(above_.lane[row]);
        lower = mixed_row(below_.lane[row]);
      }
      const auto down = hn::BitCast(kRowShorts, row_of(weights_.lane[row]));
      put_row(upper.towards(lower, down).packed(), to, x, row);
    }
  }

 private:
  Offsets<RowTag> above_;
  Offsets<RowTag> below_;
  Offsets<RowTag> weights_;
};

template <typename Texels>
HWY_NOINLINE HWY_FLATTEN void gather_columns(const Texels& image, const BandRows& rows,
                                             const ImageAxis& across, int first, const Through to) {
  const Neighbours x = across.neighbours(first);
  const auto texels = [&](Ints columns, int y) HWY_ATTR {
    return Channels<RowTag>::of(row_part(image.at(columns, hn::Set(kInts, y))));
  };
  rows.mix([&](int y)
               HWY_ATTR { return TexelPairs<RowTag>{texels(x.before, y), texels(x.after, y)}; },
           row_part(x.weight), to, first % kCellWidth);
}

template <typename Texels>
HWY_NOINLINE HWY_FLATTEN void sample_upright(const Texels& source, const Shader& shader,
                                             TileOrigin origin, CellMask cells,
                                             const ShadedCells shaded) {
  const Texels image = source;
  const Transform& map = shader.to_paint;
  const bool repeats = shader.edge == displaylist::ImageEdge::Repeat;
  const ImageAxis across{map.a, map.tx, origin.x, image.width, repeats};
  const BandRows rows(ImageAxis{map.d, map.ty, origin.y, image.height, repeats}.neighbours(0));
  const ColumnGroup* const groups = planned_columns(source, across, cells).groups.data();
  while (cells != 0) {
    const int cell = take_first_cell(cells);
    const Through to = shaded.rows_of(cell);
    for (int i = 0; i < kCellWidth; i += kRowLanes) {
      const ColumnGroup& group = groups[(cell * kCellWidth + i) / kRowLanes];
      if (group.fetch == ColumnGroup::Fetch::Gathers) [[unlikely]] {
        gather_columns(source, BandRows(rows), across, cell * kCellWidth + i, to);
      } else {
        image.fetch_rows(
            group, [&](auto fetch) HWY_ATTR { rows.mix(fetch, group.weights.vector(), to, i); });
      }
    }
  }
}

}  // namespace steadylight::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
