#pragma once

#include "scene/paint/canvas.h"

// Children that have scrolled out of view are hidden in the display list, so that a long list costs
// the renderer only what shows.
namespace steadylight::scene {

/// How far the node's children are moved left and up.
Point scroll_of(const LiveNode& node);

/// For a node's new drawing, just before it is written.
void keep_out_of_view(LiveTree& tree, LiveNode& node, Drawing& drawing);

/// For a node whose children are all painted.
void hide_what_is_out_of_view(Canvas& canvas);

}  // namespace steadylight::scene
