#pragma once

#include <string_view>

#include "steadylight/base/result.h"

namespace steadylight {

/// sRGB with straight alpha. Each channel runs from 0 to 1.
struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 0;

  constexpr Color faded(float opacity) const { return {r, g, b, a * opacity}; }
  bool operator==(const Color&) const = default;
};

/// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`, in either letter case.
Result<Color> parse_color(std::string_view text);

}  // namespace steadylight
