#pragma once

#include <memory>

#include "scene/tree/live_tree.h"

// What variables change in the structure of the tree.
namespace steadylight::scene {

/// Gives the node the modes that `designed` sets, over those of its parent.
void take_modes(LiveNode& node, const design::Node& designed);

/// The properties of an instance whose values variables pick.
design::VariantProperties variant_by_variables(LiveTree& tree, LiveNode& node,
                                               const design::ComponentInfo& component);

/// `designed`, without its children, as the node's variables make it. Null if they change nothing.
std::unique_ptr<design::Node> with_bound_values(LiveTree& tree, LiveNode& node,
                                                const design::Node& designed);

}  // namespace steadylight::scene
