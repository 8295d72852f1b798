#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace steadylight {

/// x points right and y down.
struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

constexpr Point operator+(Point a, Point b) {
  return {a.x + b.x, a.y + b.y};
}
constexpr Point operator-(Point a, Point b) {
  return {a.x - b.x, a.y - b.y};
}
constexpr Point operator-(Point a) {
  return {-a.x, -a.y};
}
constexpr Point operator*(Point a, float factor) {
  return {a.x * factor, a.y * factor};
}
constexpr float dot(Point a, Point b) {
  return a.x * b.x + a.y * b.y;
}
constexpr float cross(Point a, Point b) {
  return a.x * b.y - a.y * b.x;
}
constexpr Point mix(Point from, Point to, float t) {
  return from + (to - from) * t;
}
inline float length(Point a) {
  return std::sqrt(dot(a, a));
}

struct Size {
  float width = 0;
  float height = 0;

  bool operator==(const Size&) const = default;
};

struct Rect {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  static constexpr Rect of(Size size, Point origin = {}) {
    return {origin.x, origin.y, origin.x + size.width, origin.y + size.height};
  }
  /// The bounds of no points: uniting it with a rectangle gives that rectangle.
  static constexpr Rect none() {
    constexpr float kFar = std::numeric_limits<float>::infinity();
    return {kFar, kFar, -kFar, -kFar};
  }

  constexpr float width() const { return right - left; }
  constexpr float height() const { return bottom - top; }
  constexpr Size size() const { return {width(), height()}; }
  constexpr Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  constexpr bool empty() const { return !(left < right && top < bottom); }
  constexpr Rect grown(float by) const { return {left - by, top - by, right + by, bottom + by}; }
  constexpr Rect united(const Rect& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  constexpr Rect including(Point point) const { return united(of({}, point)); }
  constexpr Rect intersected(const Rect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  bool operator==(const Rect&) const = default;
};

}  // namespace steadylight
