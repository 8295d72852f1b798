#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "geometry/primitives.h"
#include "geometry/transform.h"

namespace steadylight {

enum class FillRule : std::uint8_t { NonZero, EvenOdd };

/// Contours of lines and cubic curves. Calls may come in any order: a contour that lacks a move
/// starts where the one before it did, or at the origin.
class Path {
 public:
  /// Move and Line take one point, Cubic three and Close none. Each contour starts with a Move.
  enum class Verb : std::uint8_t { Move, Line, Cubic, Close };

  void move_to(Point point);
  void line_to(Point point);
  void quad_to(Point control, Point end);
  void cubic_to(Point first, Point second, Point end);
  void close();
  void append(const Path& other, const Transform& transform = {});
  /// Keeps the memory.
  void clear();

  bool empty() const { return verbs_.empty(); }
  bool has_open_contour() const { return !empty() && verbs_.back() != Verb::Close; }
  std::span<const Verb> verbs() const { return verbs_; }
  std::span<const Point> points() const { return points_; }
  /// Includes the control points. Rect::none() for an empty path.
  Rect bounds() const;

  bool operator==(const Path&) const = default;

 private:
  void ensure_contour();

  std::vector<Verb> verbs_;
  std::vector<Point> points_;
  Point contour_start_;
};

/// Immutable, so that threads can share it and caches can know it by its address.
using SharedPath = std::shared_ptr<const Path>;

}  // namespace steadylight
