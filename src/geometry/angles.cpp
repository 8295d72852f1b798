#include "geometry/angles.h"

namespace steadylight {

Point direction_of(float degrees) {
  if (!std::isfinite(degrees)) return {1, 0};
  const double turn = std::fmod(static_cast<double>(degrees), 360);
  const double quarters = std::floor(turn / 90 + 0.5);
  const double x = (turn - quarters * 90) * (std::numbers::pi / 180);
  const double s = x * x;
  const auto sine = static_cast<float>(
      x * (1 + s * (-1. / 6 + s * (1. / 120 + s * (-1. / 5040 + s * (1. / 362880))))));
  const auto cosine = static_cast<float>(
      1 + s * (-1. / 2 + s * (1. / 24 + s * (-1. / 720 + s * (1. / 40320 - s * (1. / 3628800))))));
  switch (static_cast<int>(quarters) & 3) {
    case 0:
      return {cosine, sine};
    case 1:
      return {-sine, cosine};
    case 2:
      return {-cosine, -sine};
    default:
      return {sine, -cosine};
  }
}

float angle_of(Point vector) {
  const double across = std::abs(vector.x);
  const double down = std::abs(vector.y);
  if (across == 0 && down == 0) return 0;
  double tangent = std::min(across, down) / std::max(across, down);
  // Halving the angle twice makes the series converge in five terms.
  for (int i = 0; i < 2; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  const double s = tangent * tangent;
  double degrees = tangent * (1 + s * (-1. / 3 + s * (1. / 5 + s * (-1. / 7 + s * (1. / 9))))) *
                   (4 * 180 / std::numbers::pi);
  if (down > across) degrees = 90 - degrees;
  if (vector.x < 0) degrees = 180 - degrees;
  return static_cast<float>(vector.y < 0 ? -degrees : degrees);
}

}  // namespace steadylight
