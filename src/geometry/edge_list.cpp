#include "geometry/edge_list.h"

#include <utility>

namespace steadylight {
namespace {

/// Points at a lesser depth are behind the eye, or as good as.
constexpr float kNearestDepth = 1e-3F;
/// Edges that rise by less than this cover nothing that 8 bits can show.
constexpr float kLeastRise = 1e-6F;

}  // namespace

inline void EdgeList::add(Point from, Point to) {
  const bool down = from.y < to.y;
  const Point top = down ? from : to;
  const Point bottom = down ? to : from;
  const float rise = bottom.y - top.y;
  if (rise < kLeastRise || bottom.y <= top_ || top.y >= bottom_) return;
  edges_.push_back({top, bottom, (bottom.x - top.x) / rise, down ? 255.F : -255.F});
}

void EdgeList::assign(const Polygon& polygon, const Transform& transform, CellGrid grid,
                      BandRange bands) {
  edges_.clear();
  picture_ = {static_cast<float>(grid.width()), static_cast<float>(grid.height())};
  top_ = static_cast<float>(bands.begin * kCellHeight);
  bottom_ = static_cast<float>(bands.end * kCellHeight);
  const auto inside = [size = picture_](Point point) {
    return point.x >= 0 && point.x <= size.width && point.y >= 0 && point.y <= size.height;
  };
  std::uint32_t begin = 0;
  for (const std::uint32_t end : polygon.contour_ends) {
    std::span<const Point> contour(&polygon.points[begin], end - begin);
    begin = end;
    Transform flat = transform;
    if (!transform.is_affine()) {
      map_in_front_of_eye(contour, transform);
      if (mapped_.empty()) continue;
      contour = mapped_;
      flat = {};
    }
    const auto map = [&flat](Point p) {
      return Point{flat.a * p.x + flat.c * p.y + flat.tx, flat.b * p.x + flat.d * p.y + flat.ty};
    };
    Point from = map(contour[0]);
    bool from_inside = inside(from);
    for (const Point point : contour.subspan(1)) {
      const Point to = map(point);
      const bool to_inside = inside(to);
      if (from_inside && to_inside) {
        add(from, to);
      } else {
        add_clipped(from, to);
      }
      from = to;
      from_inside = to_inside;
    }
  }
}

void EdgeList::map_in_front_of_eye(std::span<const Point> contour, const Transform& transform) {
  mapped_.clear();
  for (std::size_t i = 1; i < contour.size(); ++i) {
    const float before = transform.depth(contour[i - 1]) - kNearestDepth;
    const float here = transform.depth(contour[i]) - kNearestDepth;
    if ((before < 0) != (here < 0))
      mapped_.push_back(transform.map(mix(contour[i - 1], contour[i], before / (before - here))));
    if (here >= 0) mapped_.push_back(transform.map(contour[i]));
  }
  if (!mapped_.empty()) mapped_.push_back(Point(mapped_.front()));
}

void EdgeList::add_clipped(Point from, Point to) {
  if (!std::isfinite(from.x + from.y + to.x + to.y) || from.y == to.y) return;
  const double slope = (double{to.x} - from.x) / (double{to.y} - from.y);
  const auto point_at = [&](double y) {
    const double x = from.x + (y - from.y) * slope;
    return Point{static_cast<float>(std::clamp<double>(x, 0, picture_.width)),
                 static_cast<float>(y)};
  };
  const double top = std::max(std::min(from.y, to.y), 0.F);
  const double bottom = std::min(std::max(from.y, to.y), picture_.height);
  if (top >= bottom) return;
  const auto crossing = [&](double x) {
    return slope == 0 ? top : std::clamp(from.y + (x - from.x) / slope, top, bottom);
  };
  const double left = crossing(0);
  const double right = crossing(picture_.width);
  std::array<double, 4> cuts{top, std::min(left, right), std::max(left, right), bottom};
  if (from.y > to.y) std::reverse(cuts.begin(), cuts.end());
  for (int i = 0; i < 3; ++i) add(point_at(cuts[i]), point_at(cuts[i + 1]));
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
