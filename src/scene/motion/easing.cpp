#include "scene/motion/easing.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace steadylight::scene {
namespace {

constexpr Progress kFinished{.eased = 1, .elapsed = 1, .done = true};
/// A spring is at rest once it stays within this share of its way.
constexpr double kRestingDistance = 0.001;

float cubic(float first, float second, float t) {
  const float rest = 1 - t;
  return 3 * rest * t * (rest * first + t * second) + t * t * t;
}

/// Solves m x'' + c x' + k x = 0 from x = 1 at rest.
Progress spring_progress(const design::Spring& spring, double t) {
  if (!(spring.mass > 0 && spring.stiffness > 0 && spring.damping > 0)) return kFinished;
  const double decay = spring.damping / (2.0 * spring.mass);
  const double excess = decay * decay - static_cast<double>(spring.stiffness) / spring.mass;
  // A floor on the rate lets the formulas below stand in for critical damping too.
  const double rate = std::max(std::sqrt(std::abs(excess)), decay * 1e-4);
  const double ratio = decay / rate;
  double remaining = 0;
  double bound = 0;
  if (excess < 0) {
    const double envelope = std::exp(-decay * t);
    remaining = envelope * (std::cos(rate * t) + ratio * std::sin(rate * t));
    bound = envelope * std::min(1 + decay * t, std::hypot(1, ratio));
  } else {
    remaining = (1 + ratio) / 2 * std::exp((rate - decay) * t) +
                (1 - ratio) / 2 * std::exp(-(rate + decay) * t);
    bound = remaining;
  }
  if (!(bound > kRestingDistance)) return kFinished;
  const auto eased = static_cast<float>(1 - remaining);
  return {.eased = eased, .elapsed = std::clamp(eased, 0.0F, 1.0F)};
}

float progress_in_steps(const std::vector<design::Step>& steps, double seconds) {
  float reached = 0;
  for (const design::Step& step : steps) {
    if (seconds < step.seconds) {
      return std::lerp(reached, step.progress, static_cast<float>(seconds / step.seconds));
    }
    seconds -= std::max(step.seconds, 0.0F);
    reached = step.progress;
  }
  return reached;
}

}  // namespace

float ease(const design::Bezier& curve, float time) {
  if (!(time > 0)) return 0;
  if (time >= 1) return 1;
  float low = 0;
  float high = 1;
  for (int step = 0; step < 20; ++step) {
    const float middle = (low + high) / 2;
    (cubic(curve.first.x, curve.second.x, middle) < time ? low : high) = middle;
  }
  return cubic(curve.first.y, curve.second.y, (low + high) / 2);
}

Progress progress_of(const design::Transition& transition, double seconds) {
  seconds -= transition.delay_seconds;
  if (seconds < 0) return {};
  if (!(seconds < kLongestTransitionSeconds)) return kFinished;
  if (const auto* spring = std::get_if<design::Spring>(&transition.easing)) {
    return spring_progress(*spring, seconds);
  }
  if (!(seconds < transition.seconds)) return kFinished;
  const auto elapsed = static_cast<float>(seconds / transition.seconds);
  return {.eased = ease(std::get<design::Bezier>(transition.easing), elapsed), .elapsed = elapsed};
}

Progress progress_of(const design::AnimationSpec& spec, double seconds) {
  design::Transition once = spec.transition;
  if (!spec.steps.empty()) once = {design::Bezier(), 0, once.delay_seconds};
  for (const design::Step& step : spec.steps) once.seconds += std::max(step.seconds, 0.0F);
  seconds -= std::exchange(once.delay_seconds, 0.0F);
  if (seconds < 0) return {};
  const double plays = once.seconds > 0 ? std::floor(seconds / once.seconds) : 0;
  if (spec.repeats != design::AnimationSpec::kForever && plays > spec.repeats) return kFinished;
  seconds = std::max(seconds - plays * once.seconds, 0.0);
  Progress progress = progress_of(once, seconds);
  progress.done &= spec.repeats == 0 || !(once.seconds > 0);
  progress.is_repeat = plays > 0;
  if (!spec.steps.empty()) progress.eased = progress_in_steps(spec.steps, seconds);
  return progress;
}

}  // namespace steadylight::scene
