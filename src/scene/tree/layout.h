#pragma once

#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// Hands the node's designed layout to the flexbox engine, changed for its role and its overrides.
void update_layout_style(LiveTree& tree, LiveNode& node);

/// False if no change of the node's text can move or resize anything.
bool content_affects_layout(const LiveTree& tree, const LiveNode& node);

/// Lays out what changed, and marks the nodes whose boxes did.
void update_layout(LiveTree& tree);

}  // namespace steadylight::scene
