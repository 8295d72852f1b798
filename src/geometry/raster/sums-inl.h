// Summing columns into alphas and strips. Included once per instruction set.
#if defined(STEADYLIGHT_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_SUMS_INL_H
#undef STEADYLIGHT_SUMS_INL_H
#else
#define STEADYLIGHT_SUMS_INL_H
#endif

#include "geometry/cell_kind-inl.h"
#include "geometry/raster/areas-inl.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::raster::HWY_NAMESPACE {

using steadylight::HWY_NAMESPACE::CellKind;
using steadylight::HWY_NAMESPACE::store_cell;

inline constexpr hn::Full128<std::int16_t> kShortAreas;
inline constexpr hn::Full128<std::uint8_t> kAlphas;

/// Adds four columns to `area`, and returns their alphas, a row to a lane.
template <FillRule Rule>
HWY_INLINE Areas sum_columns(const Column* columns, Areas& area) {
  const auto two_columns = [&](int first) HWY_ATTR {
    Areas one = area + hn::Load(kAreas, columns[first].rows.data());
    Areas other = area = one + hn::Load(kAreas, columns[first + 1].rows.data());
    if constexpr (Rule == FillRule::EvenOdd) {
      one = hn::ShiftRight<17>(hn::ShiftLeft<17>(one));
      other = hn::ShiftRight<17>(hn::ShiftLeft<17>(other));
    }
    return hn::Abs(hn::MulFixedPoint15(hn::ReorderDemote2To(kShortAreas, one, other),
                                       hn::Set(kShortAreas, 510)));
  };
  const hn::Half<decltype(kAlphas)> half;
  const auto early = hn::DemoteTo(half, two_columns(0));
  const auto late = hn::DemoteTo(half, two_columns(2));
  alignas(16) static constexpr std::array<std::uint8_t, 16> kByRow{0, 4, 8,  12, 1, 5, 9,  13,
                                                                   2, 6, 10, 14, 3, 7, 11, 15};
  return hn::BitCast(kAreas, hn::TableLookupBytes(hn::Combine(kAlphas, late, early),
                                                  hn::Load(kAlphas, kByRow.data())));
}

/// Contours are closed, so the sum is back at zero at the end of each band, and one loop serves
/// them all. Leaves the columns zero, and returns the number of partial cells.
template <FillRule Rule>
std::size_t sum_cells(std::size_t count, Memory& memory) {
  constexpr int kInsideBits = Rule == FillRule::NonZero ? ~0 : static_cast<int>(kWholeArea);
  CellAlphas* const first = memory.alphas.make(count + 1);
  CellAlphas* alphas = first;
  Findings* findings = memory.findings.data();
  Column* columns = memory.columns.data();
  Areas area = hn::Zero(kAreas);
  for (; count > 0; --count, columns += kCellWidth) {
    const Areas left = sum_columns<Rule>(columns, area);
    const Areas right = sum_columns<Rule>(columns + kCellWidth / 2, area);
    HWY_UNROLL(8)
    for (int i = 0; i < kCellPixels; i += kLanes)
      hn::StoreU(hn::Zero(kWholes), kWholes, reinterpret_cast<std::int32_t*>(columns) + i);
    const CellKind kind =
        store_cell(hn::BitCast(kAlphas, hn::InterleaveLower(kAreas, left, right)),
                   hn::BitCast(kAlphas, hn::InterleaveUpper(kAreas, left, right)), *alphas);
    const CellMask waiting = findings->not_summed;
    const CellMask cell = waiting & -waiting & findings->in_picture;
    const CellMask partial = cell & -kind.partial;
    findings->not_summed = waiting & (waiting - 1);
    findings->partial |= partial;
    findings->solid |= cell & -kind.solid;
    findings->open |= cell & -static_cast<CellMask>((hn::GetLane(area) & kInsideBits) != 0);
    alphas += partial != 0 ? 1 : 0;
    findings += (waiting & (waiting - 1)) == 0 ? 1 : 0;
  }
  return alphas - first;
}

/// Level edges touch cells too, so a cell that none touches is wholly inside or wholly outside.
inline void write_strips(const Window window, CellGrid grid, Memory& memory, Coverage& coverage) {
  Strip* const first = memory.strips.make(window.tiles() + 1);
  Strip* strip = first;
  const Tile* tile = memory.tiles.data();
  const Findings* findings = memory.findings.data();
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

}  // namespace steadylight::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
