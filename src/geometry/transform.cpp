#include "geometry/transform.h"

#include "geometry/angles.h"

namespace steadylight {

Transform Transform::rotate(float degrees) {
  const Point axis = direction_of(degrees);
  return {axis.x, axis.y, -axis.y, axis.x, 0, 0};
}

Rect Transform::map_bounds(const Rect& rect) const {
  return Rect::none()
      .including(map({rect.left, rect.top}))
      .including(map({rect.right, rect.top}))
      .including(map({rect.right, rect.bottom}))
      .including(map({rect.left, rect.bottom}));
}

float Transform::largest_scale(Point at) const {
  if (is_affine()) return std::sqrt(std::max(a * a + b * b, c * c + d * d));
  const Point origin = map(at);
  return std::max(length(map(at + Point{1, 0}) - origin), length(map(at + Point{0, 1}) - origin));
}

std::optional<Transform> Transform::inverse() const {
  const auto minor = [](double p, double q, double r, double s) { return p * q - r * s; };
  const double determinant =
      a * minor(d, w, ty, py) - c * minor(b, w, ty, px) + tx * minor(b, py, d, px);
  if (!std::isnormal(static_cast<float>(determinant))) return std::nullopt;
  const auto entry = [&](double p, double q, double r, double s) {
    return static_cast<float>(minor(p, q, r, s) / determinant);
  };
  return Transform{entry(d, w, ty, py), entry(ty, px, b, w), entry(tx, py, c, w),
                   entry(a, w, tx, px), entry(c, ty, tx, d), entry(tx, b, a, ty),
                   entry(b, py, d, px), entry(c, px, a, py), entry(a, d, c, b)};
}

Transform operator*(const Transform& outer, const Transform& inner) {
  const Transform& o = outer;
  const Transform& i = inner;
  return {o.a * i.a + o.c * i.b + o.tx * i.px,  o.b * i.a + o.d * i.b + o.ty * i.px,
          o.a * i.c + o.c * i.d + o.tx * i.py,  o.b * i.c + o.d * i.d + o.ty * i.py,
          o.a * i.tx + o.c * i.ty + o.tx * i.w, o.b * i.tx + o.d * i.ty + o.ty * i.w,
          o.px * i.a + o.py * i.b + o.w * i.px, o.px * i.c + o.py * i.d + o.w * i.py,
          o.px * i.tx + o.py * i.ty + o.w * i.w};
}

}  // namespace steadylight
