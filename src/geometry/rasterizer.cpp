#include "geometry/rasterizer.h"

#include <hwy/highway.h>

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

constexpr unsigned kTileWidth = TileWindow::kTileWidth;
/// Gives upright edges a width to divide by.
constexpr float kLeastHalfWidth = 0x1p-10F;
/// A shape with more tiles than this, or with more pieces than both this and its edges, is done in
/// parts. That bounds the working memory.
constexpr int kMostTiles = 1024;
constexpr std::size_t kManyPieces = 4096;

/// Rounds, and adds a constant that a difference of two of these loses.
HWY_INLINE Areas biased(Rows area) {
  return hn::BitCast(kAreas, area + hn::Set(kRows, 0x1.8p23F));
}

/// Adds what a piece covers, on its right, of the pixels from its first column on.
HWY_INLINE void add_piece(const EdgePieces::Batch& batch, std::size_t lane, Column* column) {
  const Rows row_top = hn::Iota(kRows, 0) * hn::Set(kRows, kWholeArea);
  const auto within_row = [&](float y) {
    return hn::Min(hn::Max(hn::Set(kRows, y), row_top), row_top + hn::Set(kRows, kWholeArea));
  };
  const Rows slope = hn::Set(kRows, batch.x_per_y[lane]);
  const Rows enter = within_row(batch.from_y[lane]);
  const Rows height = within_row(batch.to_y[lane]) - enter;
  const Rows run = height * slope;
  const Rows width = hn::Abs(run) + hn::Set(kRows, 2 * kLeastHalfWidth);
  const Rows height_per_x = height / width;
  // From the piece's left end in each row.
  Rows border = hn::Set(kRows, batch.to_border[lane] + kLeastHalfWidth) -
                (enter - hn::Set(kRows, batch.from_y[lane])) * slope -
                hn::Min(run, hn::Zero(kRows));
  Rows left_of_pixel = hn::Zero(kRows);
  Areas before = biased(left_of_pixel);
  const auto add = [&](Areas covered) {
    hn::Store(hn::Load(kAreas, column->rows.data()) + (covered - before), kAreas,
              column->rows.data());
    before = covered;
    ++column;
  };
  // The area between the piece and a pixel's right border, less that up to its left border.
  const auto add_pixel = [&](Rows reach) {
    const Rows up_to_border = height_per_x * reach * (border - reach * hn::Set(kRows, 0.5F));
    add(biased(up_to_border - left_of_pixel));
    left_of_pixel = up_to_border;
    border += hn::Set(kRows, 1);
  };
  int count = batch.columns[lane];
  do {
    add_pixel(hn::Min(hn::Max(border, hn::Zero(kRows)), width));
  } while (--count > 1);
  add_pixel(width);
  add(biased(height));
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

/// All cells of the picture in a column of tiles.
CellMask cells_in_picture(CellGrid grid, int tile) {
  const int count = std::min(grid.cells_across - tile * kTileCells, kTileCells);
  return count > 0 ? cell_range(0, count) : 0;
}

}  // namespace

void Rasterizer::fill(const Polygon& polygon, FillRule rule, const Transform& transform,
                      CellGrid grid, BandRange bands, Coverage& coverage) {
  if (bands.intersected(bands_touched(polygon.bounds, transform, grid)).empty()) return;
  const Polygon& mapped = mapper_.map(polygon, transform, grid);
  if (mapped.bounds.empty()) return;
  bands = bands.intersected({static_cast<int>(mapped.bounds.top) / kCellHeight,
                             static_cast<int>(std::ceil(mapped.bounds.bottom / kCellHeight))});
  if (bands.empty()) return;
  // Rounding can move an edge by a column, and a piece also writes to the column after its last.
  const int first = std::max(static_cast<int>(mapped.bounds.left) - 1, 0) / TileWindow::kTileWidth;
  const int last = (static_cast<int>(mapped.bounds.right) + 1 + EdgePieces::kLeastColumns) /
                   TileWindow::kTileWidth;
  fill_window(mapped, rule, grid, {bands, first, last + 1 - first}, coverage);
}

void Rasterizer::fill_window(const Polygon& mapped, FillRule rule, CellGrid grid, TileWindow window,
                             Coverage& coverage) {
  const auto [begin, end] = window.bands;
  const std::size_t most_pieces =
      std::max<std::size_t>(kManyPieces, 2 * mapped.contour_ends.back());
  if (pieces_.count(mapped, window.bands) > most_pieces || window.tiles() > kMostTiles) {
    const int middle = (begin + end) / 2;
    for (const BandRange half : {BandRange{begin, middle}, BandRange{middle, end}}) {
      window.bands = half;
      fill_window(mapped, rule, grid, window, coverage);
    }
    return;
  }
  pieces_.cut(mapped, window);
  mark_cells(window);
  const std::size_t cells = number_cells(window, grid);
  room_for(cells * kCellWidth, columns_);
  add_areas();
  const std::size_t partial_cells = rule == FillRule::NonZero ? sum_cells<FillRule::NonZero>(cells)
                                                              : sum_cells<FillRule::EvenOdd>(cells);
  write_strips(window, grid, coverage);
  coverage.alphas.insert(coverage.alphas.end(), alphas_.data(), alphas_.data() + partial_cells);
}

void Rasterizer::mark_cells(const TileWindow& window) {
  Tile* const tiles = room_for(window.tiles(), tiles_);
  std::fill_n(tiles, window.tiles(), Tile{});
  pieces_.for_each([tiles](const EdgePieces::Batch& batch, std::size_t lane) {
    const unsigned first = batch.first_column[lane];
    const unsigned last = first + batch.columns[lane];
    unsigned tile = first / kTileWidth;
    CellMask from = CellMask{1} << (first / kCellWidth % kTileCells);
    for (; HWY_UNLIKELY(tile < last / kTileWidth); from = 1) tiles[tile++].touched |= -from;
    tiles[tile].touched |= (CellMask{2} << (last / kCellWidth % kTileCells)) - from;
  });
}

std::size_t Rasterizer::number_cells(const TileWindow& window, CellGrid grid) {
  Findings* findings = room_for(window.tiles() + 1, findings_);
  Tile* tile = tiles_.data();
  std::size_t count = 0;
  for (int band = window.bands.begin; band < window.bands.end; ++band) {
    for (int column = 0; column < window.tiles_across; ++column, ++tile) {
      tile->first_cell = count;
      count += std::popcount(tile->touched);
      *findings = {tile->touched, cells_in_picture(grid, window.first_tile + column)};
      findings += tile->touched != 0 ? 1 : 0;
    }
  }
  return count;
}

void Rasterizer::add_areas() {
  pieces_.for_each([tiles = tiles_.data(), columns = columns_.data()](
                       const EdgePieces::Batch& batch, std::size_t lane) {
    const unsigned first = batch.first_column[lane];
    const Tile& tile = tiles[first / kTileWidth];
    const CellMask on_the_left = (CellMask{1} << (first / kCellWidth % kTileCells)) - 1;
    const std::size_t cell = tile.first_cell + std::popcount(tile.touched & on_the_left);
    add_piece(batch, lane, columns + (cell * kCellWidth + first % kCellWidth));
  });
}

/// Contours are closed, so the sum is back at zero at the end of each band, and one loop serves
/// them all. Returns the number of partial cells.
template <FillRule Rule>
std::size_t Rasterizer::sum_cells(std::size_t count) {
  CellAlphas* const first = room_for(count + 1, alphas_);
  CellAlphas* alphas = first;
  Findings* findings = findings_.data();
  Areas area = hn::Zero(kAreas);
  Column* columns = columns_.data();
  for (; count > 0; --count, columns += kCellWidth) {
    const auto left = hn::BitCast(kAreas, take_columns<Rule>(columns, area));
    const auto right = hn::BitCast(kAreas, take_columns<Rule>(columns + kCellWidth / 2, area));
    const auto [partial, solid] =
        store_cell(hn::BitCast(kAlphas, hn::InterleaveLower(kAreas, left, right)),
                   hn::BitCast(kAlphas, hn::InterleaveUpper(kAreas, left, right)), *alphas);
    const CellMask waiting = findings->not_summed;
    const CellMask cell = waiting & -waiting & findings->in_picture;
    findings->not_summed = waiting & (waiting - 1);
    findings->partial |= cell & -partial;
    findings->solid |= cell & -solid;
    findings->open |= cell & -static_cast<CellMask>(alphas->alpha.back() >> 7);
    alphas += (cell & -partial) != 0 ? 1 : 0;
    findings += (waiting & (waiting - 1)) == 0 ? 1 : 0;
  }
  return alphas - first;
}

/// Level edges touch cells too, so a cell that none touches is wholly inside or wholly outside.
void Rasterizer::write_strips(const TileWindow& window, CellGrid grid, Coverage& coverage) {
  Strip* const first = room_for(window.tiles() + 1, strips_);
  Strip* strip = first;
  const Tile* tile = tiles_.data();
  const Findings* findings = findings_.data();
  auto alphas = static_cast<std::uint32_t>(coverage.alphas.size());
  for (int band = window.bands.begin; band < window.bands.end; ++band) {
    CellMask inside = 0;
    for (int column = window.first_tile; column < window.first_tile + window.tiles_across;
         ++column, ++tile) {
      const CellMask touched = tile->touched;
      const CellMask open = findings->open & touched;
      // A carry runs from each open cell through the untouched ones after it.
      const CellMask gaps = ~touched & ~(~touched + ((open << 1 | inside) & ~touched));
      *strip = {findings->partial & touched,
                (findings->solid & touched) | (gaps & cells_in_picture(grid, column)), alphas,
                static_cast<std::uint16_t>(band), static_cast<std::uint16_t>(column)};
      inside = (gaps | open) >> (kTileCells - 1);
      alphas += std::popcount(strip->partial);
      strip += strip->cells() != 0 ? 1 : 0;
      findings += touched != 0 ? 1 : 0;
    }
  }
  coverage.strips.insert(coverage.strips.end(), first, strip);
}

}  // namespace steadylight
