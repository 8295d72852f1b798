// Adding the areas of pieces to the columns of cells. Included once per instruction set.
#if defined(STEADYLIGHT_AREAS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_AREAS_INL_H
#undef STEADYLIGHT_AREAS_INL_H
#else
#define STEADYLIGHT_AREAS_INL_H
#endif

#include "geometry/raster/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::raster::HWY_NAMESPACE {

// One lane per row of a band.
inline constexpr hn::Full128<float> kRows;
inline constexpr hn::Full128<std::int32_t> kAreas;
using Rows = hn::Vec128<float>;
using Areas = hn::Vec128<std::int32_t>;

/// Gives upright pieces a width to divide by.
inline constexpr float kLeastHalfWidth = 0x1p-10F;

/// All cells of the picture in a column of tiles.
HWY_INLINE CellMask cells_in_picture(CellGrid grid, int tile) {
  const int count = std::min(grid.cells_across - tile * kTileCells, kTileCells);
  return count > 0 ? cell_range(0, count) : 0;
}

inline void mark_cells(const Window& window, std::size_t count, Memory& memory) {
  Tile* const tiles = memory.tiles.make(window.tiles());
  std::fill_n(tiles, window.tiles(), Tile{});
  const Pieces* const all = memory.pieces.data();
  for (std::size_t i = 0; i < count; ++i) {
    const Pieces& pieces = all[i / Pieces::kCount];
    const unsigned first = pieces.first_column[i % Pieces::kCount];
    const unsigned last = pieces.last_column[i % Pieces::kCount];
    unsigned tile = first / kTileWidth;
    CellMask from = CellMask{1} << (first / kCellWidth % kTileCells);
    for (; HWY_UNLIKELY(tile < last / kTileWidth); from = 1) tiles[tile++].touched |= -from;
    tiles[tile].touched |= (CellMask{2} << (last / kCellWidth % kTileCells)) - from;
  }
}

/// Returns how many cells are touched.
inline std::size_t number_cells(const Window window, CellGrid grid, Memory& memory) {
  Findings* findings = memory.findings.make(window.tiles() + 1);
  Tile* tile = memory.tiles.data();
  std::size_t count = 0;
  for (int band = window.bands.begin; band < window.bands.end; ++band) {
    for (int column = 0; column < window.tiles_across; ++column, ++tile) {
      const CellMask touched = tile->touched;
      tile->first_cell = count;
      count += std::popcount(touched);
      *findings = {touched, cells_in_picture(grid, window.first_tile + column)};
      findings += touched != 0 ? 1 : 0;
    }
  }
  return count;
}

/// In each row, a piece runs `width` to the right from `border` left of its first column's right
/// border, and `height` is its signed share of that row's area.
struct PieceRows {
  using Numbers = std::array<std::array<float, kCellHeight>, kLanes>;

  alignas(32) Numbers border;
  alignas(32) Numbers width;
  alignas(32) Numbers height;
  alignas(32) Numbers height_per_x;

  /// A vector holds the rows of pieces that are four lanes apart.
  static constexpr std::size_t place_of(std::size_t lane) {
    return lane % 4 * (kLanes / 4) + lane / 4;
  }
};

template <int Lane>
HWY_INLINE void find_rows(const Pieces& pieces, std::size_t first, PieceRows& rows) {
  const auto spread = [first](const std::array<float, Pieces::kCount>& numbers) HWY_ATTR {
    return hn::Broadcast<Lane>(hn::Load(kReals, &numbers[first]));
  };
  alignas(16) static constexpr std::array<float, kCellHeight> kTops{0, kWholeArea, 2 * kWholeArea,
                                                                    3 * kWholeArea};
  const Reals top = hn::LoadDup128(kReals, kTops.data());
  const Reals bottom = top + real(kWholeArea);
  const Reals from_y = spread(pieces.from_y);
  const Reals slope = spread(pieces.x_per_y);
  const Reals enter = hn::Min(hn::Max(from_y, top), bottom);
  const Reals height = hn::Min(hn::Max(spread(pieces.to_y), top), bottom) - enter;
  const Reals run = height * slope;
  const Reals width = hn::Abs(run) + real(2 * kLeastHalfWidth);
  constexpr std::size_t kPlace = PieceRows::place_of(Lane);
  hn::Store(spread(pieces.to_border) + real(kLeastHalfWidth) - (enter - from_y) * slope -
                hn::Min(run, real(0)),
            kReals, rows.border[kPlace].data());
  hn::Store(width, kReals, rows.width[kPlace].data());
  hn::Store(height, kReals, rows.height[kPlace].data());
  hn::Store(height / width, kReals, rows.height_per_x[kPlace].data());
}

/// Rounds, and adds a constant that a difference of two of these loses.
HWY_INLINE Areas biased(Rows area) {
  return hn::BitCast(kAreas, area + hn::Set(kRows, 0x1.8p23F));
}

/// Adds what a piece covers, on its right, of the pixels from its first column on.
HWY_INLINE void add_piece(const PieceRows& rows, std::size_t place, int count, Column* column) {
  const Rows width = hn::Load(kRows, rows.width[place].data());
  const Rows height_per_x = hn::Load(kRows, rows.height_per_x[place].data());
  Rows border = hn::Load(kRows, rows.border[place].data());
  Rows left_of_pixel = hn::Zero(kRows);
  Areas before = biased(left_of_pixel);
  const auto add = [&](Areas covered) HWY_ATTR {
    hn::Store(hn::Load(kAreas, column->rows.data()) + (covered - before), kAreas,
              column->rows.data());
    before = covered;
    ++column;
  };
  // The area between the piece and a pixel's right border, less that up to its left border.
  const auto add_pixel = [&](Rows reach) HWY_ATTR {
    const Rows up_to_border = height_per_x * reach * (border - reach * hn::Set(kRows, 0.5F));
    add(biased(up_to_border - left_of_pixel));
    left_of_pixel = up_to_border;
    border += hn::Set(kRows, 1);
  };
  add_pixel(hn::Min(hn::Max(border, hn::Zero(kRows)), width));
  for (; count > kLeastColumns; --count)
    add_pixel(hn::Min(hn::Max(border, hn::Zero(kRows)), width));
  add_pixel(width);
  add(biased(hn::Load(kRows, rows.height[place].data())));
}

inline void add_areas(std::size_t count, std::size_t cells, Memory& memory) {
  const Pieces* const all = memory.pieces.data();
  const Tile* const tiles = memory.tiles.data();
  Column* const columns = memory.columns.make(cells * kCellWidth);
  PieceRows rows;  // NOLINT(*-member-init): find_rows() fills it.
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Pieces& pieces = all[i / Pieces::kCount];
    const std::size_t first_lane = i % Pieces::kCount;
    find_rows<0>(pieces, first_lane, rows);
    find_rows<1>(pieces, first_lane, rows);
    find_rows<2>(pieces, first_lane, rows);
    find_rows<3>(pieces, first_lane, rows);
    const std::size_t lanes = std::min<std::size_t>(count - i, kLanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const unsigned first = pieces.first_column[first_lane + lane];
      const Tile& tile = tiles[first / kTileWidth];
      const CellMask on_the_left = (CellMask{1} << (first / kCellWidth % kTileCells)) - 1;
      const std::size_t cell = tile.first_cell + std::popcount(tile.touched & on_the_left);
      add_piece(rows, PieceRows::place_of(lane), pieces.columns[first_lane + lane],
                columns + (cell * kCellWidth + first % kCellWidth));
    }
  }
}

}  // namespace steadylight::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
