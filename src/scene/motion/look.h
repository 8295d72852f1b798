#pragma once

#include <array>

#include "design/behavior.h"
#include "design/paint.h"
#include "geometry/shape.h"

namespace steadylight::scene {

/// The properties of a node that can animate, with variables and overrides resolved.
struct Look {
  /// From the node's space to its parent's.
  Transform placement;
  Size size;
  float opacity = 1;
  std::array<float, 4> radii{};
  float stroke_width = 0;
  Arc arc;
  design::Paints fills;
  design::Paints strokes;

  bool operator==(const Look&) const = default;
};

/// Whether one list of paints can turn into the other by its numbers alone.
bool can_mix(const design::Paints& from, const design::Paints& to);

/// Moves `look` back towards `from`: all the way at a `progress` of 0, and not at all at 1. Springs
/// go beyond 1.
void mix_from(const Look& from, float progress, Look& look);

/// Gives the timeline's property of `look` its value at `fraction` of the way from `from` to `to`.
void apply_timeline(const design::Timeline& timeline, float fraction, const Look& from,
                    const Look& to, Look& look);

}  // namespace steadylight::scene
