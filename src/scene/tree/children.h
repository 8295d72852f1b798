#pragma once

#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// Gives the node the children that its design, list or replacement asks for. One that is still
/// wanted is kept, and marked if it differs; the others leave. `cause` is set if the node's variant
/// changed, and `inherited` is how stale every child becomes.
void update_children(LiveTree& tree, LiveNode& node, std::optional<Cause> cause, Stale inherited);

}  // namespace steadylight::scene
