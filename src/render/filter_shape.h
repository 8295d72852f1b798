#pragma once

#include "displaylist/item.h"

// The measures of blurs and shadows, in pixels. A blur is three passes of a box filter each way.
namespace steadylight::render {

/// The sides of a filtered picture are multiples of this.
inline constexpr int kFilterAlignment = 16;
inline constexpr int kBoxPasses = 3;

/// A box filter of 2 * radius + 1 pixels, and a share of one more pixel on each side.
struct BoxFilter {
  int radius = 0;
  float edge_share = 0;
};

/// 0 for a blur that is too slight to see. Very wide ones are narrowed.
float usable_sigma(float sigma);

/// The box whose passes together have the variance of the Gaussian.
BoxFilter box_for(float sigma);

/// How many pixels a blur moves colour, at most.
int blur_reach(float sigma);

struct PixelShadow {
  PixelShadow(const displaylist::Shadow& shadow, const Transform& transform);

  int right = 0;
  int down = 0;
  float sigma = 0;
};

/// How many pixels the group's shadows and blur reach, at `transform`.
int filter_reach(const displaylist::Group& group, const Transform& transform);

}  // namespace steadylight::render
