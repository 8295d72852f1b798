#pragma once

#include <numbers>

#include "geometry/primitives.h"

// Angles are degrees, clockwise on screen from 3 o'clock. These functions stand in for libm's,
// whose last bits differ between machines.
namespace steadylight {

inline constexpr float kDegreesPerRadian = 180 / std::numbers::pi_v<float>;

/// The unit vector (cos, sin). Exact at multiples of 90 degrees.
Point direction_of(float degrees);

/// From -180 to 180. The zero vector gives 0.
float angle_of(Point vector);

}  // namespace steadylight
