#pragma once

#include <vector>

#include "scene/paint/canvas.h"

namespace steadylight::scene {

/// The shadows that the node's shape casts under itself, or if `inner`, onto itself.
void draw_shape_shadows(Canvas& canvas, bool inner);

/// The shadows that all that the node draws casts, for its top group.
std::vector<displaylist::Shadow> content_shadows(Canvas& canvas);

}  // namespace steadylight::scene
