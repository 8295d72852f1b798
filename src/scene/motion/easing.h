#pragma once

#include "design/behavior.h"

namespace steadylight::scene {

/// No transition runs longer than this after its delay, however weakly its spring is damped.
inline constexpr float kLongestTransitionSeconds = 60;

/// The curve's value at `time`, which is clamped to 0..1.
float ease(const design::Bezier& curve, float time);

struct Progress {
  /// From 0 to 1. A spring may overshoot.
  float eased = 0;
  /// The share of the duration that has passed. For a spring, `eased` clamped to 0..1.
  float elapsed = 0;
  bool done = false;
  /// It has played to its end, and is playing again.
  bool is_repeat = false;
};

Progress progress_of(const design::Transition& transition, double seconds);
/// A repeat follows the play before it at once, from the start.
Progress progress_of(const design::AnimationSpec& spec, double seconds);

}  // namespace steadylight::scene
