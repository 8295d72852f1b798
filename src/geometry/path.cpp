#include "geometry/path.h"

namespace steadylight {

void Path::move_to(Point point) {
  verbs_.push_back(Verb::Move);
  points_.push_back(point);
  contour_start_ = point;
}

void Path::line_to(Point point) {
  ensure_contour();
  verbs_.push_back(Verb::Line);
  points_.push_back(point);
}

void Path::quad_to(Point control, Point end) {
  ensure_contour();
  cubic_to(mix(points_.back(), control, 2.F / 3), mix(end, control, 2.F / 3), end);
}

void Path::cubic_to(Point first, Point second, Point end) {
  ensure_contour();
  verbs_.push_back(Verb::Cubic);
  for (const Point point : {first, second, end}) points_.push_back(point);
}

void Path::close() {
  if (has_open_contour()) verbs_.push_back(Verb::Close);
}

void Path::append(const Path& other, const Transform& transform) {
  if (other.empty()) return;
  verbs_.insert(verbs_.end(), other.verbs_.begin(), other.verbs_.end());
  for (const Point point : other.points_) points_.push_back(transform.map(point));
  contour_start_ = transform.map(other.contour_start_);
}

void Path::clear() {
  verbs_.clear();
  points_.clear();
  contour_start_ = {};
}

Rect Path::bounds() const {
  Rect bounds = Rect::none();
  for (const Point point : points_) bounds = bounds.including(point);
  return bounds;
}

void Path::ensure_contour() {
  if (!has_open_contour()) move_to(contour_start_);
}

}  // namespace steadylight
