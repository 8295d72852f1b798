#include "geometry/polygon.h"

#include "geometry/cubic.h"

namespace steadylight {

void Polygon::end_contour() {
  const std::size_t start = contour_ends.empty() ? 0 : contour_ends.back();
  if (points.size() < start + 3) return points.resize(start);
  if (const Point first = points[start]; points.back() != first) points.push_back(first);
  Rect all = bounds;
  for (std::size_t i = start; i < points.size(); ++i) all = all.including(points[i]);
  bounds = all;
  contour_ends.push_back(points.size());
}

void Polygon::clear() {
  points.clear();
  contour_ends.clear();
  bounds = Rect::none();
}

void flatten(const Path& path, float tolerance, Polygon& polygon) {
  const Point* next = path.points().data();
  for (const Path::Verb verb : path.verbs()) {
    if (verb == Path::Verb::Move) polygon.end_contour();
    if (verb == Path::Verb::Cubic) {
      const Cubic curve{next[-1], next[0], next[1], next[2]};
      const int steps = curve.steps(tolerance);
      const float step = 1 / static_cast<float>(steps);
      for (int i = 1; i < steps; ++i) polygon.points.push_back(curve.at(step * i));
      next += 2;
    }
    if (verb != Path::Verb::Close) polygon.points.push_back(*next++);
  }
  polygon.end_contour();
}

Rect bounds_of_difference(const Polygon& before, const Polygon& after) {
  if (before.contour_ends.size() != 1 || after.contour_ends.size() != 1)
    return before.bounds.united(after.bounds);
  const std::vector<Point>& one = before.points;
  const std::vector<Point>& other = after.points;
  const std::size_t shorter = std::min(one.size(), other.size());
  std::size_t head = 0;
  while (head < shorter && one[head] == other[head]) ++head;
  if (head == one.size() && head == other.size()) return Rect::none();
  std::size_t tail = 0;
  while (head + tail < shorter && one[one.size() - 1 - tail] == other[other.size() - 1 - tail])
    ++tail;
  Rect bounds = Rect::none();
  for (const std::vector<Point>* points : {&one, &other}) {
    // The nearest shared point on each side ends an edge that differs.
    const std::size_t end = points->size() - (tail > 0 ? tail - 1 : 0);
    for (std::size_t i = head > 0 ? head - 1 : 0; i < end; ++i)
      bounds = bounds.including((*points)[i]);
  }
  return bounds;
}

float tolerance_for(float scale) {
  constexpr float kPixels = 0.1F;
  int exponent = 0;
  const float mantissa = std::frexp(scale > 1e-6F ? std::min(scale, 1e6F) : 1e-6F, &exponent);
  return kPixels / std::ldexp((std::floor(mantissa * 8) + 1) / 8, exponent);
}

}  // namespace steadylight
