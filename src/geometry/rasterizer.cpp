#include "geometry/rasterizer.h"

#include <hwy/highway.h>

#include <climits>
#include <utility>

namespace steadylight {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One lane per row of a band, so every instruction set does the same arithmetic.
constexpr hn::Full128<float> kRows;
constexpr hn::Full128<std::uint32_t> kRowWords;
using Rows = hn::Vec<hn::Full128<float>>;
using RowWords = hn::Vec<hn::Full128<std::uint32_t>>;

constexpr int kTileWidth = kTileCells * kCellWidth;
/// Added to a small positive float, leaves it rounded in the low bits.
constexpr float kRoundingBias = 0x1p23F;
/// Gives upright edges a width to divide by.
constexpr float kLeastHalfWidth = 0x1p-10F;

int first_band_of(const Edge& edge) {
  return static_cast<int>(edge.top.y * (1.F / kCellHeight));
}

/// The low byte of each lane is the alpha.
template <FillRule Rule>
HWY_INLINE RowWords alpha_of(Rows winding) {
  if constexpr (Rule == FillRule::EvenOdd)
    winding -= hn::Round(winding * hn::Set(kRows, 1.F / 510)) * hn::Set(kRows, 510);
  return hn::BitCast(
      kRowWords, hn::Min(hn::Abs(winding), hn::Set(kRows, 255)) + hn::Set(kRows, kRoundingBias));
}

/// Each lane of `left` and `right` holds four pixels of a row.
HWY_INLINE CellAlphas join_halves(RowWords left, RowWords right) {
  std::array<std::uint32_t, 8> words;
  hn::StoreU(hn::InterleaveLower(kRowWords, left, right), kRowWords, words.data());
  hn::StoreU(hn::InterleaveUpper(kRowWords, left, right), kRowWords, words.data() + 4);
  return std::bit_cast<CellAlphas>(words);
}

/// Adds four columns to `winding`, clears them, and returns their alphas.
template <FillRule Rule>
HWY_INLINE RowWords take_half_cell(float* columns, Rows& winding) {
  const auto take = [&](int column) {
    winding += hn::Load(kRows, columns + column * kCellHeight);
    hn::Store(hn::Zero(kRows), kRows, columns + column * kCellHeight);
    return alpha_of<Rule>(winding);
  };
  RowWords alphas = take(0) & hn::Set(kRowWords, 0xff);
  alphas |= hn::ShiftLeft<8>(take(1));
  alphas |= hn::ShiftLeft<16>(take(2));
  return alphas | hn::ShiftLeft<24>(take(3));
}

/// Fills cells that no edge touches. The high byte of each lane of `before` is that row's alpha.
HWY_INLINE void fill_gap(RowWords before, int begin, int end, Strip& strip, Coverage& coverage) {
  const RowWords alphas = hn::ShiftRight<24>(before);
  if (hn::AllTrue(kRowWords, alphas == hn::Zero(kRowWords))) return;
  if (hn::AllTrue(kRowWords, alphas == hn::Set(kRowWords, 0xff))) {
    strip.solid |= cell_range(begin, end);
    return;
  }
  const RowWords spread = alphas * hn::Set(kRowWords, 0x01010101);
  strip.partial |= cell_range(begin, end);
  coverage.alphas.insert(coverage.alphas.end(), end - begin, join_halves(spread, spread));
}

void mark_cells(CellMask* touched, unsigned first, unsigned last) {
  unsigned tile = first / kTileCells;
  CellMask cells = ~CellMask{0} << (first % kTileCells);
  for (; tile < last / kTileCells; cells = ~CellMask{0}) touched[tile++] |= cells;
  touched[tile] |= cells & (~CellMask{0} >> (kTileCells - 1 - last % kTileCells));
}

}  // namespace

void Rasterizer::fill(const Polygon& polygon, FillRule rule, const Transform& transform,
                      CellGrid grid, BandRange bands, Coverage& coverage) {
  bands = bands.intersected(bands_touched(polygon.bounds, transform, grid));
  if (bands.empty()) return;
  list_.assign(polygon, transform, grid, bands);
  if (list_.edges().empty()) return;
  // An edge on the right border writes to the two columns past it.
  if (const std::size_t width = grid.width() + kCellWidth; columns_.size() < width) {
    columns_.resize(width);
    touched_.resize(width / kTileWidth + 1);
  }
  int first_band = 0;
  int end_band = 0;
  sort_edges_by_band(first_band, end_band);
  active_begin_ = 0;
  for (int band = std::max(first_band, bands.begin); band < bands.end; ++band) {
    active_end_ = band < end_band ? band_ends_[band - first_band] : sorted_.size();
    if (active_begin_ == active_end_) continue;
    int first_column = INT_MAX;
    int last_column = 0;
    accumulate(band, first_column, last_column);
    const int first_tile = first_column / kTileWidth;
    const int last_tile = last_column / kTileWidth;
    if (rule == FillRule::NonZero) {
      sweep<FillRule::NonZero>(band, first_tile, last_tile, grid, coverage);
    } else {
      sweep<FillRule::EvenOdd>(band, first_tile, last_tile, grid, coverage);
    }
  }
}

/// A stable sort, since the order of a float sum decides its last bit.
void Rasterizer::sort_edges_by_band(int& first_band, int& end_band) {
  int first = INT_MAX;
  int last = 0;
  for (const Edge& edge : list_.edges()) {
    first = std::min(first, first_band_of(edge));
    last = std::max(last, first_band_of(edge));
  }
  band_ends_.assign(last - first + 1, 0);
  for (const Edge& edge : list_.edges()) ++band_ends_[first_band_of(edge) - first];
  std::uint32_t begin = 0;
  for (std::uint32_t& count : band_ends_) begin += std::exchange(count, begin);
  if (sorted_.size() != begin) sorted_.resize(begin);
  for (const Edge& edge : list_.edges()) sorted_[band_ends_[first_band_of(edge) - first]++] = edge;
  first_band = first;
  end_band = last + 1;
}

inline void Rasterizer::accumulate(int band, int& first_column, int& last_column) {
  const auto band_top = static_cast<float>(band * kCellHeight);
  const float band_bottom = band_top + kCellHeight;
  const Rows one = hn::Set(kRows, 1);
  const Rows half = hn::Set(kRows, 0.5F);
  const Rows row_tops = hn::Set(kRows, band_top) + hn::Iota(kRows, 0);
  const Rows row_bottoms = row_tops + one;
  Edge* const edges = sorted_.data();
  Column* const columns = columns_.data();
  CellMask* const touched = touched_.data();
  const int last_allowed = static_cast<int>(columns_.size()) - 2;
  // Edges that go on move up against those that start later, and keep their order.
  std::size_t kept = active_end_;
  for (std::size_t i = active_end_, begin = active_begin_; i-- > begin;) {
    const Edge edge = edges[i];
    edges[kept - 1] = edge;
    kept -= edge.bottom.y > band_bottom ? 1 : 0;

    const Rows top = hn::Set(kRows, edge.top.y);
    const Rows bottom = hn::Set(kRows, edge.bottom.y);
    const Rows enter_y = hn::Min(hn::Max(row_tops, top), bottom);
    const Rows leave_y = hn::Min(hn::Max(row_bottoms, top), bottom);
    const Rows enter_x = hn::Set(kRows, edge.top.x) + (enter_y - top) * hn::Set(kRows, edge.slope);
    const Rows leave_x = hn::Set(kRows, edge.top.x) + (leave_y - top) * hn::Set(kRows, edge.slope);
    const int enter_column = static_cast<int>(hn::GetLane(enter_x));
    const int leave_column = static_cast<int>(hn::GetLane(hn::Broadcast<3>(leave_x)));
    const int first = std::max(std::min(enter_column, leave_column), 0);
    const int last = std::min(std::max(enter_column, leave_column), last_allowed);
    first_column = std::min(first_column, first);
    last_column = std::max(last_column, last + 1);
    mark_cells(touched, first / unsigned{kCellWidth}, (last + 1) / unsigned{kCellWidth});

    // The piece of the edge in a column gives its height to that pixel and the next, shared by
    // where its middle lies.
    const Rows left = hn::Min(enter_x, leave_x) - hn::Set(kRows, kLeastHalfWidth);
    const Rows right = hn::Max(enter_x, leave_x) + hn::Set(kRows, kLeastHalfWidth);
    const Rows height_per_x = (leave_y - enter_y) * hn::Set(kRows, edge.weight) / (right - left);
    Rows x = hn::Set(kRows, static_cast<float>(first));
    Rows from = left;
    Rows spilled = hn::Zero(kRows);
    float* column = columns[first].rows.data();
    const auto add_piece = [&](Rows to) {
      const Rows height = (to - from) * height_per_x;
      const Rows spill = height * ((from + to) * half - x);
      hn::Store(hn::Load(kRows, column) + (height - spill + spilled), kRows, column);
      column += kCellHeight;
      spilled = spill;
      from = to;
    };
    for (int count = last - first; count > 0; --count) {
      const Rows next_x = x + one;
      add_piece(hn::Min(hn::Max(next_x, left), right));
      x = next_x;
    }
    add_piece(right);
    hn::Store(hn::Load(kRows, column) + spilled, kRows, column);
  }
  active_begin_ = kept;
}

template <FillRule Rule>
void Rasterizer::sweep(int band, int first_tile, int last_tile, CellGrid grid, Coverage& coverage) {
  Rows winding = hn::Zero(kRows);
  RowWords right = hn::Zero(kRowWords);
  for (int tile = first_tile; tile <= last_tile; ++tile) {
    Strip strip = coverage.start_strip(band, tile);
    const int cells_shown = std::min(grid.cells_across - tile * kTileCells, kTileCells);
    int next = 0;
    for (CellMask touched = std::exchange(touched_[tile], 0); touched != 0;) {
      const int cell = take_first_cell(touched);
      if (cell > next) fill_gap(right, next, cell, strip, coverage);
      float* columns = columns_[tile * kTileWidth + cell * kCellWidth].rows.data();
      const RowWords left = take_half_cell<Rule>(columns, winding);
      right = take_half_cell<Rule>(columns + kCellPixels / 2, winding);
      if (cell < cells_shown) coverage.add_cell(strip, cell, join_halves(left, right));
      next = cell + 1;
    }
    if (tile < last_tile && next < cells_shown) fill_gap(right, next, cells_shown, strip, coverage);
    coverage.finish_strip(strip);
  }
}

}  // namespace steadylight
