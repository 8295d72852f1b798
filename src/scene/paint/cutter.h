#pragma once

#include <span>
#include <vector>

#include "scene/cutout.h"
#include "scene/tree/live_tree.h"

// Copies single nodes out of the picture as it was last resolved.
namespace steadylight::scene {

/// `nodes` are those of the set's handle.
void cut_out_nodes(const LiveTree& tree, const Watchers& nodes, CutoutSet& set);

/// Sets `crossed` where a node in a transition is in front.
void mark_crossed_cutouts(const LiveTree& tree, std::span<CutoutSet> sets);

void cut_out_nodes_in_front(const LiveTree& tree, const Cutout& covered,
                            std::vector<Cutout>& covers);

}  // namespace steadylight::scene
