#pragma once

#include "geometry/coverage.h"

namespace steadylight {

/// Multiplies `shape` by `clip`, or if `inverted` by what `clip` leaves uncovered.
void clip_coverage(Coverage& shape, const Coverage& clip, bool inverted, StripBuffer& scratch);

}  // namespace steadylight
