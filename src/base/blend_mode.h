#pragma once

#include <cstdint>

namespace steadylight {

/// The modes of CSS compositing, and Figma's two linear ones.
enum class BlendMode : std::uint8_t {
  Normal,
  Darken,
  Multiply,
  LinearBurn,
  ColorBurn,
  Lighten,
  Screen,
  LinearDodge,
  ColorDodge,
  Overlay,
  SoftLight,
  HardLight,
  Difference,
  Exclusion,
  Hue,
  Saturation,
  Color,
  Luminosity,
};

}  // namespace steadylight
