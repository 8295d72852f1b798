#pragma once

#include <vector>

#include "design/node.h"
#include "scene/problem.h"
#include "scene/resources.h"

namespace steadylight::scene {

/// Appends what would keep the node, apart from its children, from being drawn as designed. The
/// messages do not name it. Its images are expected from then on.
void find_problems(const Resources& resources, const design::Node& node,
                   std::vector<Problem>& problems);

}  // namespace steadylight::scene
