#pragma once

#include <span>
#include <vector>

#include "steadylight/base/pixels.h"

namespace steadylight::guard {

/// A Lettering's masks are this many times as high as its capitals.
inline constexpr float kLineToCapitals = 1.7F;

/// Where the parts of a safe screen go. No two boxes overlap.
struct SafeLayout {
  SafeLayout(int width, int height);

  PixelRect indicators;
  /// Thin lines below the indicators and above the warnings.
  PixelRect upper_rule;
  PixelRect lower_rule;
  /// Tells the driver that this is not the usual picture.
  PixelRect sign;
  PixelRect speed;
  PixelRect unit;
  PixelRect gear;
  PixelRect warnings;
  /// The height of a lamp, unless there are too many for that.
  int lamp = 0;
};

/// A box for each lamp, in centred rows within `band`. `aspects` are widths over heights; a lamp
/// with 0 takes no room.
std::vector<PixelRect> arrange_lamps(std::span<const float> aspects, const PixelRect& band,
                                     int most_height);

/// A box of that size with the centre of `outer`.
PixelRect centred_in(const PixelRect& outer, int width, int height);

}  // namespace steadylight::guard
