#pragma once

#include <string>
#include <vector>

#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// See Scene::unused_names().
std::vector<std::string> find_unused_names(const LiveTree& tree);

}  // namespace steadylight::scene
