#pragma once

#include <optional>

#include "scene/tree/live_node.h"

namespace steadylight::scene {

/// Where and how much of a node is drawn, once its meter has acted on its Look.
struct Pose {
  /// From the node's space to its parent's.
  Transform placement;
  /// What its shape fills, and what its gradients and images are laid over.
  Rect body;
  Rect paint_box;
  /// An ellipse's, without its oval.
  Arc arc;
  /// Whether `arc` is drawn in place of the stored paths.
  bool builds_arc = false;
  /// The share of the centre lines that is stroked.
  std::optional<float> traced;
  /// For a shape that cannot grow: the part of it that shows.
  std::optional<Shape> revealed;
  /// A meter with no data.
  bool blank = false;
};

/// Whether the app has given the node a value, or "no data".
bool is_metered(const LiveNode& node);

/// Whether the node is a designed bar with a child named "indicator", which grows in its place.
bool drives_child(const LiveNode& node);

/// Needs the Looks of the node and its parent.
Pose pose_of(const LiveNode& node);

}  // namespace steadylight::scene
