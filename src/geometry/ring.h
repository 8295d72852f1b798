#pragma once

#include "geometry/polygon.h"
#include "geometry/shape.h"
#include "geometry/stroke_style.h"

namespace steadylight {

/// Whether the stroke is a plain band along a circle, as most of a dial's are.
bool is_ring(const Arc& arc, const StrokeStyle& style);

/// Appends that band's outline, at a fraction of the Stroker's cost. Its points lie at fixed angles
/// from the start, so a band that grows changes only at its end.
void outline_ring(const Arc& arc, const StrokeStyle& style, float tolerance, Polygon& polygon);

}  // namespace steadylight
