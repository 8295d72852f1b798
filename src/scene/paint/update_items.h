#pragma once

#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// Draws the nodes that need paint, children first, and writes what differs from before.
void update_items(LiveTree& tree);

}  // namespace steadylight::scene
