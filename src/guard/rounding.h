#pragma once

#include <cmath>
#include <cstdint>

namespace steadylight::guard {

/// To a multiple of `step`, if that is above 0.
struct Rounding {
  enum class Mode : std::uint8_t { Nearest, Down, Up };

  double step = 0;
  Mode mode = Mode::Nearest;

  double operator()(double number) const {
    if (step <= 0) return number;
    // Unit conversions leave errors that must not tip a whole number over to the next step.
    constexpr double kSlack = 1e-9;
    const double steps = number / step;
    if (mode == Mode::Down) return std::floor(steps + kSlack) * step;
    if (mode == Mode::Up) return std::ceil(steps - kSlack) * step;
    return std::round(steps) * step;
  }
};

}  // namespace steadylight::guard
