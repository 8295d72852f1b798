// Sorting cells into empty, partial and solid without a branch. Included once per instruction set.
#if defined(STEADYLIGHT_CELL_KIND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef STEADYLIGHT_CELL_KIND_INL_H
#undef STEADYLIGHT_CELL_KIND_INL_H
#else
#define STEADYLIGHT_CELL_KIND_INL_H
#endif

#include <hwy/highway.h>

#include "geometry/coverage.h"

HWY_BEFORE_NAMESPACE();
namespace steadylight::HWY_NAMESPACE {

/// Two rows of a cell's alphas.
using HalfCell = hwy::HWY_NAMESPACE::Vec128<std::uint8_t>;

/// At most one of the two is 1, and the other is 0.
struct CellKind {
  CellMask partial;
  CellMask solid;
};

HWY_INLINE CellKind store_cell(HalfCell upper, HalfCell lower, CellAlphas& cell) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::Full128<std::uint8_t> bytes;
  hn::StoreU(upper, bytes, cell.alpha.data());
  hn::StoreU(lower, bytes, cell.alpha.data() + kCellPixels / 2);
  const CellMask empty = hn::AllTrue(bytes, (upper | lower) == hn::Zero(bytes));
  const CellMask full = hn::AllTrue(bytes, (upper & lower) == hn::Set(bytes, 0xff));
  return {1 - empty - full, full};
}

}  // namespace steadylight::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
