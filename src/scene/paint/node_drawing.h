#pragma once

#include "scene/paint/canvas.h"

namespace steadylight::scene {

/// The part of the node that its clip, if it has one, leaves whole.
Rect safe_area_of(const Canvas& canvas);

/// Fills the canvas's drawing with all of the node: a top group with its transform and effects,
/// its own content, and a slot for its children. Needs their Reach counted.
void draw_node(Canvas& canvas);

}  // namespace steadylight::scene
