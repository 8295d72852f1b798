#include "render/filter_shape.h"

#include <algorithm>

namespace steadylight::render {
namespace {

/// Wider blurs and longer offsets are drawn at these.
constexpr float kLargestSigma = 320;
constexpr float kLongestOffset = 1024;

/// A blur is reduced no further than to this sigma. Its error then stays within about two levels.
constexpr float kLeastReducedSigma = 2;

/// libm's pow and exp differ between machines.
double whole_power(double base, int exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base)
    if (exponent % 2 == 1) result *= base;
  return result;
}

}  // namespace

BlurShape::BlurShape(float sigma) {
  if (!(sigma > 0.05F)) return;
  sigma = std::min(sigma, kLargestSigma);
  while (reduction < kFilterAlignment &&
         sigma >= static_cast<float>(2 * reduction) * kLeastReducedSigma)
    reduction *= 2;
  sigma /= static_cast<float>(reduction);
  // Reducing and enlarging blur a little themselves.
  const float variance = sigma * sigma - (reduction > 1 ? 0.25F : 0);
  if (variance < 1.F / 3) {
    // Samples of so narrow a Gaussian would have too little variance.
    falloff = variance / (2 - 2 * variance);
  } else {
    constexpr int kSteps = 1 << 20;
    falloff = static_cast<float>(whole_power(1 - 0.5 / variance / kSteps, kSteps));
    radius = static_cast<int>(3 * std::sqrt(variance));
  }
  double sum = 1;
  for (int distance = 1; distance <= radius; ++distance) sum += 2 * weight(distance);
  centre = static_cast<float>(1 / sum);
}

double BlurShape::weight(int distance) const {
  return centre * whole_power(falloff, distance * distance);
}

int blur_reach(float sigma) {
  const BlurShape shape(sigma);
  return shape.changes_nothing() ? 0 : (shape.radius + 1) * shape.reduction;
}

PixelShadow::PixelShadow(const displaylist::Shadow& shadow, const Transform& transform)
    : sigma(shadow.sigma * transform.largest_scale()) {
  const Point offset = transform.map(shadow.offset) - transform.map({});
  const auto whole = [](float by) {
    return std::isnan(by)
               ? 0
               : static_cast<int>(std::round(std::clamp(by, -kLongestOffset, kLongestOffset)));
  };
  right = whole(offset.x);
  down = whole(offset.y);
}

int filter_reach(const displaylist::Group& group, const Transform& transform) {
  int reach = 0;
  for (const displaylist::Shadow& shadow : group.shadows) {
    const PixelShadow cast(shadow, transform);
    reach = std::max(reach,
                     blur_reach(cast.sigma) + std::max(std::abs(cast.right), std::abs(cast.down)));
  }
  return reach + blur_reach(group.blur_sigma * transform.largest_scale());
}

}  // namespace steadylight::render
