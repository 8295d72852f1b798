#include "geometry/rasterizer.h"

#include <hwy/highway.h>

#include <utility>

#include "geometry/strip_writer.h"

namespace steadylight {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One lane per row of a band, so every instruction set does the same arithmetic.
constexpr hn::Full128<float> kRows;
constexpr hn::Full128<std::int32_t> kAreas;
constexpr hn::Full128<std::int16_t> kShortAreas;
constexpr hn::Full128<std::uint8_t> kAlphas;
using Rows = hn::Vec128<float>;
using Areas = hn::Vec128<std::int32_t>;
using Column = Rasterizer::Column;

constexpr int kTileWidth = kTileCells * kCellWidth;
/// The area of a pixel.
constexpr float kWholeArea = 1 << 14;
/// Gives upright edges a width to divide by.
constexpr float kLeastHalfWidth = 0x1p-10F;
/// Edges that rise by less than this cover nothing.
constexpr float kLeastRise = 1e-12F;
/// With the few cells of it that edges touch, a slab stays in the nearest cache.
constexpr int kSlabColumns = 4096;
constexpr int kChainEdges = 8;

/// Rounds, and adds a constant that a difference of two of these loses.
HWY_INLINE Areas biased(Rows area) {
  return hn::BitCast(kAreas, area + hn::Set(kRows, 0x1.8p23F));
}

/// Some bands of a shape's bounds.
struct Slab {
  Column* columns;
  std::ptrdiff_t columns_per_band;
  int first_column;
  CellMask* touched;
  int first_tile;
  int tiles_per_band;
  BandRange bands;
};

HWY_INLINE void mark_cells(CellMask* touched, unsigned first, unsigned last) {
  unsigned tile = first / kTileCells;
  CellMask cells = ~CellMask{0} << (first % kTileCells);
  for (; HWY_UNLIKELY(tile < last / kTileCells); cells = ~CellMask{0}) touched[tile++] |= cells;
  touched[tile] |= cells & (~CellMask{0} >> (~last % kTileCells));
}

/// Adds what an edge covers, on its right, of the pixels from column `first` on. In each row it
/// runs between `left` and `left + width`, and `height` is its signed share of that row's area.
HWY_INLINE void add_areas(Rows left, Rows width, Areas height, int first, int count,
                          Column* column) {
  const auto add = [&](Areas change) {
    hn::Store(hn::Load(kAreas, column->rows.data()) + change, kAreas, column->rows.data());
    ++column;
  };
  const Rows height_per_x = hn::ConvertTo(kRows, height) / width;
  Rows border = hn::Set(kRows, static_cast<float>(first + 1)) - left;
  Rows left_of_pixel = hn::Zero(kRows);
  const Areas none = biased(left_of_pixel);
  Areas before = none;
  // The area between the edge and a pixel's right border, less that up to its left border.
  const auto add_piece = [&](Rows reach) {
    const Rows up_to_border = height_per_x * reach * (border - reach * hn::Set(kRows, 0.5F));
    const Areas covered = biased(up_to_border - left_of_pixel);
    add(covered - before);
    before = covered;
    left_of_pixel = up_to_border;
  };
  for (; count > 1; --count, border += hn::Set(kRows, 1))
    add_piece(hn::Min(hn::Max(border, hn::Zero(kRows)), width));
  add_piece(width);
  add(height + none - before);
}

HWY_INLINE void add_edge(Point from, Point to, const Slab& slab) {
  const float top = std::min(from.y, to.y);
  const float bottom = std::max(from.y, to.y);
  int band = std::max(static_cast<int>(top * (1.F / kCellHeight)), slab.bands.begin);
  const int end =
      std::min(static_cast<int>(std::ceil(bottom * (1.F / kCellHeight))), slab.bands.end);
  if (band >= end || bottom - top < kLeastRise) return;
  const Rows slope = hn::Set(kRows, (to.x - from.x) / (to.y - from.y));
  const Rows from_y = hn::Set(kRows, from.y);
  const Rows to_y = hn::Set(kRows, to.y);
  const Rows from_x = hn::Set(kRows, from.x);
  const Rows least_y = hn::Min(from_y, to_y);
  const Rows most_y = hn::Max(from_y, to_y);
  const Rows one = hn::Set(kRows, 1);
  Rows rows = hn::Set(kRows, static_cast<float>(band * kCellHeight)) + hn::Iota(kRows, 0);
  const int index = band - slab.bands.begin;
  Column* columns = slab.columns + index * slab.columns_per_band;
  CellMask* touched = slab.touched + index * slab.tiles_per_band;
  for (; band < end; ++band) {
    const auto area_above = [&](Rows y) {
      return biased(hn::Min(hn::Max(y - rows, hn::Zero(kRows)), one) * hn::Set(kRows, kWholeArea));
    };
    const auto x_at = [&](Rows y) {
      return from_x + (hn::Min(hn::Max(y, least_y), most_y) - from_y) * slope;
    };
    const Rows enter = x_at(rows);
    const Rows leave = x_at(rows + one);
    const int enter_column = static_cast<int>(hn::GetLane(enter));
    const int leave_column = static_cast<int>(hn::GetLane(hn::Broadcast<3>(leave)));
    const int first = std::min(enter_column, leave_column);
    const int past = std::max(enter_column, leave_column) + 1;
    const int tile_origin = slab.first_tile * kTileWidth;
    mark_cells(touched, (first - tile_origin) / unsigned{kCellWidth},
               (past - tile_origin) / unsigned{kCellWidth});
    add_areas(hn::Min(enter, leave) - hn::Set(kRows, kLeastHalfWidth),
              hn::Abs(leave - enter) + hn::Set(kRows, 2 * kLeastHalfWidth),
              area_above(to_y) - area_above(from_y), first, past - first,
              columns + (first - slab.first_column));
    rows += hn::Set(kRows, kCellHeight);
    columns += slab.columns_per_band;
    touched += slab.tiles_per_band;
  }
}

/// The alphas of four columns, row by row.
template <FillRule Rule>
HWY_INLINE HalfCell alphas_of(std::array<Areas, 4> areas) {
  const auto two_columns = [](Areas one, Areas other) {
    if constexpr (Rule == FillRule::EvenOdd) {
      one = hn::ShiftRight<17>(hn::ShiftLeft<17>(one));
      other = hn::ShiftRight<17>(hn::ShiftLeft<17>(other));
    }
    return hn::Abs(hn::MulFixedPoint15(hn::ReorderDemote2To(kShortAreas, one, other),
                                       hn::Set(kShortAreas, 510)));
  };
  const hn::Half<decltype(kAlphas)> half;
  const HalfCell by_column =
      hn::Combine(kAlphas, hn::DemoteTo(half, two_columns(areas[2], areas[3])),
                  hn::DemoteTo(half, two_columns(areas[0], areas[1])));
  alignas(16) static constexpr std::array<std::uint8_t, 16> kByRow{0, 4, 8,  12, 1, 5, 9,  13,
                                                                   2, 6, 10, 14, 3, 7, 11, 15};
  return hn::TableLookupBytes(by_column, hn::Load(kAlphas, kByRow.data()));
}

HWY_INLINE void add_cell(StripWriter& strip, int cell, HalfCell left, HalfCell right) {
  const auto one = hn::BitCast(kAreas, left);
  const auto other = hn::BitCast(kAreas, right);
  strip.add(cell, hn::BitCast(kAlphas, hn::InterleaveLower(kAreas, one, other)),
            hn::BitCast(kAlphas, hn::InterleaveUpper(kAreas, one, other)));
}

/// Adds four columns to `area`, clears them, and returns their alphas.
template <FillRule Rule>
HWY_INLINE HalfCell take_columns(Column* columns, Areas& area) {
  const auto take = [&](int column) {
    area += hn::Load(kAreas, columns[column].rows.data());
    hn::Store(hn::Zero(kAreas), kAreas, columns[column].rows.data());
    return area;
  };
  return alphas_of<Rule>({take(0), take(1), take(2), take(3)});
}

/// Fills cells that no edge touches, and which thus go on as the columns `before` them end.
HWY_INLINE void fill_gap(StripWriter& strip, int begin, int end, HalfCell before) {
  const auto ends = hn::ShiftRight<24>(hn::BitCast(kAreas, before));
  if (hn::AllTrue(kAreas, ends == hn::Zero(kAreas))) return;
  if (hn::AllTrue(kAreas, ends == hn::Set(kAreas, -1)))
    return strip.add_solid(cell_range(begin, end));
  const HalfCell spread =
      hn::BitCast(kAlphas, (ends & hn::Set(kAreas, 0xff)) * hn::Set(kAreas, 0x01010101));
  for (int cell = begin; cell < end; ++cell) add_cell(strip, cell, spread, spread);
}

/// Sums the slab from left to right, in the cells that edges touched, and leaves it zero.
template <FillRule Rule>
void sweep(const Slab slab, CellGrid grid, StripBuffer& strips) {
  Column* columns = slab.columns;
  CellMask* touched = slab.touched;
  for (int band = slab.bands.begin; band < slab.bands.end;
       ++band, columns += slab.columns_per_band) {
    Areas area = hn::Zero(kAreas);
    HalfCell right = hn::Zero(kAlphas);
    for (int tile = slab.first_tile; tile < slab.first_tile + slab.tiles_per_band; ++tile) {
      StripWriter strip(strips, band, tile);
      const int cells_shown = std::min(grid.cells_across - tile * kTileCells, kTileCells);
      const int origin = tile * kTileWidth - slab.first_column;
      int next = 0;
      for (CellMask cells = std::exchange(*touched++, 0); cells != 0;) {
        const int cell = take_first_cell(cells);
        if (cell > next) fill_gap(strip, next, cell, right);
        Column* const first = columns + (origin + cell * kCellWidth);
        const HalfCell left = take_columns<Rule>(first, area);
        right = take_columns<Rule>(first + kCellWidth / 2, area);
        if (HWY_LIKELY(cell < cells_shown)) add_cell(strip, cell, left, right);
        next = cell + 1;
      }
      if (next < cells_shown) fill_gap(strip, next, cells_shown, right);
      strip.finish();
    }
  }
}

}  // namespace

void Rasterizer::fill(const Polygon& polygon, FillRule rule, const Transform& transform,
                      CellGrid grid, BandRange bands, Coverage& coverage) {
  if (bands.intersected(bands_touched(polygon.bounds, transform, grid)).empty()) return;
  const Polygon& mapped = mapper_.map(polygon, transform, grid);
  if (mapped.bounds.empty()) return;
  bands = bands.intersected({static_cast<int>(mapped.bounds.top) / kCellHeight,
                             static_cast<int>(std::ceil(mapped.bounds.bottom / kCellHeight))});
  // Rounding can move an edge by a column, and an edge also writes to the column after its last.
  const int first_column = std::max(static_cast<int>(mapped.bounds.left) - 1, 0) & -kCellWidth;
  const int last_column = (static_cast<int>(mapped.bounds.right) + 2) | (kCellWidth - 1);
  const int width = last_column + 1 - first_column;
  const int first_tile = first_column / kTileWidth;
  const int tiles = last_column / kTileWidth + 1 - first_tile;
  const int slab_bands = std::min(std::max(kSlabColumns / width, 2), bands.end - bands.begin);
  if (slab_bands <= 0) return;
  columns_.resize(std::max<std::size_t>(columns_.size(), slab_bands * width));
  touched_.resize(std::max<std::size_t>(touched_.size(), slab_bands * tiles));
  make_chains(mapped, slab_bands * kCellHeight < mapped.bounds.height());

  for (int band = bands.begin; band < bands.end; band += slab_bands) {
    const Slab slab{columns_.data(),
                    width,
                    first_column,
                    touched_.data(),
                    first_tile,
                    tiles,
                    {band, std::min(band + slab_bands, bands.end)}};
    const auto top = static_cast<float>(slab.bands.begin * kCellHeight);
    const auto bottom = static_cast<float>(slab.bands.end * kCellHeight);
    for (const Chain& chain : chains_) {
      if (chain.bottom <= top || chain.top >= bottom) continue;
      for (const Point *from = chain.first, *last = chain.last; from != last; ++from)
        add_edge(from[0], from[1], slab);
    }
    if (rule == FillRule::NonZero) {
      sweep<FillRule::NonZero>(slab, grid, strips_);
    } else {
      sweep<FillRule::EvenOdd>(slab, grid, strips_);
    }
  }
  strips_.move_to(coverage);
}

void Rasterizer::make_chains(const Polygon& polygon, bool short_ones) {
  chains_.clear();
  const Point* first = polygon.points.data();
  for (const std::uint32_t end : polygon.contour_ends) {
    const Point* const last = &polygon.points[end - 1];
    if (!short_ones) chains_.push_back({first, last, polygon.bounds.top, polygon.bounds.bottom});
    while (short_ones && first != last) {
      Chain chain{first, first + std::min<std::ptrdiff_t>(kChainEdges, last - first), first->y,
                  first->y};
      while (first != chain.last) {
        ++first;
        chain.top = std::min(chain.top, first->y);
        chain.bottom = std::max(chain.bottom, first->y);
      }
      chains_.push_back(chain);
    }
    first = last + 1;
  }
}

}  // namespace steadylight
