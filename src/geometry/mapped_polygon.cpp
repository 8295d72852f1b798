#include "geometry/mapped_polygon.h"

#include <hwy/highway.h>

namespace steadylight {
namespace {

/// Points at a lesser depth are behind the eye, or as good as.
constexpr float kNearestDepth = 1e-3F;

}  // namespace

const Polygon& PolygonMapper::map(const Polygon& polygon, const Transform& transform,
                                  CellGrid grid) {
  picture_ = {static_cast<float>(grid.width()), static_cast<float>(grid.height())};
  if (!transform.is_affine()) {
    map_in_front_of_eye(polygon, transform);
  } else if (map_affine(polygon, transform)) {
    return mapped_;
  }
  clamped_.clear();
  std::uint32_t begin = 0;
  for (const std::uint32_t end : mapped_.contour_ends) {
    for (std::uint32_t i = begin + 1; i < end; ++i)
      add_clamped(mapped_.points[i - 1], mapped_.points[i]);
    clamped_.end_contour();
    begin = end;
  }
  clamped_.points.resize(clamped_.points.size() + kPadding);
  return clamped_;
}

/// Returns whether all points land in the picture.
bool PolygonMapper::map_affine(const Polygon& polygon, const Transform& transform) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::Full128<float> lanes;
  const auto pair = [&](float x, float y) {
    return hn::OddEven(hn::Set(lanes, y), hn::Set(lanes, x));
  };
  const auto per_x = pair(transform.a, transform.b);
  const auto per_y = pair(transform.c, transform.d);
  const auto shift = pair(transform.tx, transform.ty);
  const auto size = pair(picture_.width, picture_.height);
  const std::size_t count = polygon.points.size();
  mapped_.contour_ends = polygon.contour_ends;
  if (mapped_.points.size() < count + kPadding) mapped_.points.resize(count + kPadding);
  const auto* from = reinterpret_cast<const float*>(polygon.points.data());
  auto* to = reinterpret_cast<float*>(mapped_.points.data());
  auto least = size;
  auto most = hn::Zero(lanes);
  auto inside = hn::FirstN(lanes, 4);
  for (std::size_t i = 0; i < count; i += 2) {
    // An odd count maps its last but one point twice.
    const std::size_t at = 2 * std::min(i, count - 2);
    const auto two = hn::LoadU(lanes, from + at);
    const auto mapped = hn::DupEven(two) * per_x + hn::DupOdd(two) * per_y + shift;
    hn::StoreU(mapped, lanes, to + at);
    inside = hn::AndNot(hn::IsNaN(mapped), inside);
    least = hn::Min(least, mapped);
    most = hn::Max(most, mapped);
  }
  inside = hn::And(inside, hn::And(least >= hn::Zero(lanes), most <= size));
  least = hn::Min(least, hn::Shuffle1032(least));
  most = hn::Max(most, hn::Shuffle1032(most));
  mapped_.bounds = {hn::GetLane(least), hn::ExtractLane(least, 1), hn::GetLane(most),
                    hn::ExtractLane(most, 1)};
  return hn::AllTrue(lanes, inside);
}

void PolygonMapper::map_in_front_of_eye(const Polygon& polygon, const Transform& transform) {
  mapped_.clear();
  std::uint32_t begin = 0;
  for (const std::uint32_t end : polygon.contour_ends) {
    for (std::uint32_t i = begin + 1; i < end; ++i) {
      const Point from = polygon.points[i - 1];
      const Point to = polygon.points[i];
      const float before = transform.depth(from) - kNearestDepth;
      const float here = transform.depth(to) - kNearestDepth;
      if ((before < 0) != (here < 0))
        mapped_.points.push_back(transform.map(mix(from, to, before / (before - here))));
      if (here >= 0) mapped_.points.push_back(transform.map(to));
    }
    mapped_.end_contour();
    begin = end;
  }
}

/// Adds where the edge crosses the lines of the picture's borders, and then its end.
void PolygonMapper::add_clamped(Point from, Point to) {
  if (!std::isfinite(from.x + from.y + to.x + to.y)) return;
  const auto add = [&](double x, double y) {
    clamped_.points.push_back({static_cast<float>(std::clamp<double>(x, 0, picture_.width)),
                               static_cast<float>(std::clamp<double>(y, 0, picture_.height))});
  };
  std::array<double, 4> crossings{};
  std::size_t count = 0;
  const auto cross_line = [&](double start, double end, double line) {
    if ((start < line) != (end < line)) crossings[count++] = (line - start) / (end - start);
  };
  cross_line(from.x, to.x, 0);
  cross_line(from.x, to.x, picture_.width);
  cross_line(from.y, to.y, 0);
  cross_line(from.y, to.y, picture_.height);
  for (; count > 0; --count) {
    double& nearest = *std::min_element(crossings.begin(), crossings.begin() + count);
    add(from.x + (double{to.x} - from.x) * nearest, from.y + (double{to.y} - from.y) * nearest);
    nearest = crossings[count - 1];
  }
  add(to.x, to.y);
}

Rect mapped_extent(const Rect& bounds, const Transform& transform) {
  if (!(bounds.left <= bounds.right && bounds.top <= bounds.bottom)) return Rect::none();
  if (!transform.is_affine()) {
    constexpr float kFar = 1e9F;
    for (const float x : {bounds.left, bounds.right}) {
      for (const float y : {bounds.top, bounds.bottom})
        if (transform.depth({x, y}) < kNearestDepth) return {-kFar, -kFar, kFar, kFar};
    }
  }
  return transform.map_bounds(bounds);
}

BandRange bands_touched(const Rect& bounds, const Transform& transform, CellGrid grid) {
  constexpr float kRoundingSlack = 0.25F;
  const Rect shown =
      mapped_extent(bounds, transform)
          .grown(kRoundingSlack)
          .intersected({0, 0, static_cast<float>(grid.width()), static_cast<float>(grid.height())});
  if (shown.empty()) return {};
  return {static_cast<int>(shown.top) / kCellHeight,
          static_cast<int>(std::ceil(shown.bottom / kCellHeight))};
}

}  // namespace steadylight
