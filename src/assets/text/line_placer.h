#pragma once

#include <vector>

#include "assets/text/line_breaker.h"

namespace steadylight::assets {

/// Aligns one line in a box, and adds its glyphs and decorations, from left to right, to the entry
/// of their span.
void place_line(const ShapedText& shaped, const TextLine& line, float box_width,
                std::vector<PlacedSpan>& out);

}  // namespace steadylight::assets
