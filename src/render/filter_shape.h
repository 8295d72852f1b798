#pragma once

#include "displaylist/item.h"

// The measures of blurs and shadows, in pixels. Both renderers follow them.
namespace steadylight::render {

/// The sides of a filtered picture are multiples of this.
inline constexpr int kFilterAlignment = 16;

/// A Gaussian blur in three steps: average squares of pixels, filter each way, and enlarge
/// bilinearly. So a wide blur costs no more than a narrow one.
struct BlurShape {
  /// A very wide blur is narrowed, and one too slight to see changes nothing.
  explicit BlurShape(float sigma);

  bool changes_nothing() const { return falloff == 0; }
  double weight(int distance) const;

  /// The side of the squares: a power of two, up to kFilterAlignment.
  int reduction = 1;
  /// The filter takes this many squares on each side.
  int radius = 1;
  /// The square at distance i has the weight centre * falloff^(i * i). The weights add up to 1.
  float centre = 1;
  float falloff = 0;
};

/// How many pixels a blur moves colour that can be seen.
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
