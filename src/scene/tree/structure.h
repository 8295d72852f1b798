#pragma once

#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// Brings the variants, children, texts and layout styles of the marked nodes up to date.
void update_structure(LiveTree& tree);

}  // namespace steadylight::scene
