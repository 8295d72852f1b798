#pragma once

#include <optional>

#include "geometry/primitives.h"

namespace steadylight {

/// A 3x3 matrix: x' = (a*x + c*y + tx) / z and y' = (b*x + d*y + ty) / z, with z = px*x + py*y + w.
struct Transform {
  float a = 1;
  float b = 0;
  float c = 0;
  float d = 1;
  float tx = 0;
  float ty = 0;
  float px = 0;
  float py = 0;
  float w = 1;

  static constexpr Transform translate(Point by) { return {1, 0, 0, 1, by.x, by.y}; }
  static constexpr Transform scale(float x, float y) { return {x, 0, 0, y, 0, 0}; }
  /// Clockwise on screen.
  static Transform rotate(float degrees);

  constexpr bool is_affine() const { return px == 0 && py == 0 && w == 1; }
  constexpr float depth(Point point) const { return px * point.x + py * point.y + w; }
  constexpr Point map(Point point) const {
    const Point flat{a * point.x + c * point.y + tx, b * point.x + d * point.y + ty};
    return is_affine() ? flat : flat * (1 / depth(point));
  }
  /// The bounds of the four mapped corners.
  Rect map_bounds(const Rect& rect) const;
  /// The length that a unit step along x or y has after mapping near `at`, whichever is longer.
  float largest_scale(Point at = {}) const;
  /// Empty if the matrix is singular or not finite.
  std::optional<Transform> inverse() const;

  bool operator==(const Transform&) const = default;
};

/// Applies `inner` first.
Transform operator*(const Transform& outer, const Transform& inner);

}  // namespace steadylight
