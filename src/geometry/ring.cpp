#include "geometry/ring.h"

#include <span>

#include "geometry/angles.h"

namespace steadylight {
namespace {

constexpr float kWholeTurn = 360;

bool is_whole(const Arc& arc) {
  return std::abs(arc.sweep) >= kWholeTurn;
}

/// The angle of a chord that strays from its circle by `tolerance`.
float chord_degrees(float radius, float tolerance) {
  return std::clamp(std::sqrt(8 * tolerance / radius) * kDegreesPerRadian, 0.25F, 45.F);
}

/// Appends points of a circle about the origin, `step` degrees apart from `start` on, and then the
/// one at `start + sweep`. The step takes the sweep's sign.
void append_directions(float start, float sweep, float step, std::vector<Point>& points) {
  const auto count = static_cast<std::size_t>(std::ceil(std::abs(sweep) / step));
  const Point turn = direction_of(std::copysign(step, sweep));
  Point direction = direction_of(start);
  for (std::size_t i = 0; i < count; ++i) {
    points.emplace_back() = direction;
    direction = {direction.x * turn.x - direction.y * turn.y,
                 direction.x * turn.y + direction.y * turn.x};
  }
  points.push_back(direction_of(start + sweep));
}

}  // namespace

bool is_ring(const Arc& arc, const StrokeStyle& style) {
  const float diameter = arc.oval.width();
  const bool only_curve = arc.inner_ratio >= 1 || (is_whole(arc) && arc.inner_ratio == 0);
  return only_curve && std::abs(diameter - arc.oval.height()) < diameter * 1e-6F &&
         style.width > 0 && style.width < diameter && std::abs(arc.sweep) > 0 &&
         std::isfinite(arc.start) && style.dashes.empty() && style.drawn_fraction >= 1;
}

void outline_ring(const Arc& arc, const StrokeStyle& style, float tolerance, Polygon& polygon) {
  const Point centre = arc.oval.centre();
  const float radius = arc.oval.width() / 2;
  const float half_width = style.width / 2;
  const float start = std::fmod(arc.start, kWholeTurn);
  const float sweep = std::clamp(arc.sweep, -kWholeTurn, kWholeTurn);
  std::vector<Point>& points = polygon.points;
  // Turns the directions from `first` on into points.
  const auto place = [&](std::size_t first, Point middle, float distance) {
    for (Point& point : std::span(points).subspan(first)) point = middle + point * distance;
  };
  // From the side that lies towards `outwards`, to the other one.
  const auto end_side = [&](float degrees, float outwards) {
    if (is_whole(arc)) return polygon.end_contour();
    if (style.cap == LineCap::Butt) return;
    const std::size_t first = points.size();
    if (style.cap == LineCap::Round) {
      append_directions(outwards, std::copysign(180.F, sweep), chord_degrees(half_width, tolerance),
                        points);
    } else {
      const Point side = direction_of(outwards);
      const Point onward = Point{-side.y, side.x} * std::copysign(1.F, sweep);
      points.insert(points.end(), {onward + side, onward - side});
    }
    place(first, centre + direction_of(degrees) * radius, half_width);
  };
  const float step = chord_degrees(radius + half_width, tolerance);
  const std::size_t outer = points.size();
  append_directions(start, sweep, step, points);
  const std::size_t count = points.size() - outer;
  place(outer, centre, radius + half_width);
  end_side(start + sweep, start + sweep);
  const float shrink = (radius - half_width) / (radius + half_width);
  points.resize(points.size() + count);
  for (std::size_t i = 0; i < count; ++i)
    points[points.size() - 1 - i] = centre + (points[outer + i] - centre) * shrink;
  end_side(start, start + 180);
  polygon.end_contour();
}

}  // namespace steadylight
