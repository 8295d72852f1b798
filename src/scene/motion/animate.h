#pragma once

#include <optional>

#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// `cause`, unless a change of this node shows at once: in the first picture, or while it is
/// hidden.
std::optional<Cause> cause_if_animated(LiveTree& tree, const LiveNode& node, const Cause& cause);

/// Lets the node go from how it is now shown to whatever it comes to be. A new one fades in.
void start_motion(LiveTree& tree, LiveNode& node, const Cause& cause);

/// As start_motion(), just before the node's source becomes `next`. What cannot turn into that by
/// its numbers is kept, to fade out.
void start_change(LiveTree& tree, LiveNode& node, const design::Node& next, const Cause& cause);

/// For a node that has had no place in the layout: it fades in where it lands.
void forget_place(LiveNode& node);

/// Moves the motions on to `tree.now`, and removes the nodes that have faded out.
void advance_motions(LiveTree& tree);

/// Whether another frame is needed. A hidden node needs none for its repeats.
bool moves_in_sight(const LiveTree& tree);

/// Works out the Look of each node that needs paint.
void update_looks(LiveTree& tree);

}  // namespace steadylight::scene
