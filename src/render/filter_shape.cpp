#include "render/filter_shape.h"

#include <algorithm>

namespace steadylight::render {
namespace {

/// Wider blurs and longer offsets are drawn at these.
constexpr float kLargestSigma = 320;
constexpr float kLongestOffset = 1024;

}  // namespace

float usable_sigma(float sigma) {
  return sigma > 0.05F ? std::min(sigma, kLargestSigma) : 0;
}

BoxFilter box_for(float sigma) {
  const float variance = sigma * sigma / kBoxPasses;
  const float radius = std::floor((std::sqrt(12 * variance + 1) - 1) / 2);
  const float share = (2 * radius + 1) * (variance - radius * (radius + 1) / 3) /
                      (2 * ((radius + 1) * (radius + 1) - variance));
  return {static_cast<int>(radius), std::clamp(share, 0.F, 1.F)};
}

int blur_reach(float sigma) {
  return usable_sigma(sigma) == 0 ? 0 : kBoxPasses * (box_for(usable_sigma(sigma)).radius + 1);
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
