#include "design/paint.h"

#include <algorithm>

namespace steadylight::design {

Transform GradientPaint::placement(Size node) const {
  const Point x = x_axis.at(node);
  const Point y = y_axis.at(node);
  const Point start = origin.at(node);
  return {x.x, x.y, y.x, y.y, start.x, start.y};
}

Transform ImagePaint::placement(Size image, Size node) const {
  if (fit == ImageFit::Tile) return transform;
  if (fit == ImageFit::Stretch) {
    return Transform::scale(node.width, node.height) * transform *
           Transform::scale(1 / image.width, 1 / image.height);
  }
  const Rect turned = transform.map_bounds(Rect::of(image));
  const float across = node.width / turned.width();
  const float down = node.height / turned.height();
  const float scale = fit == ImageFit::Fill ? std::max(across, down) : std::min(across, down);
  return Transform::translate(Rect::of(node).centre()) * Transform::scale(scale, scale) *
         Transform::translate(-turned.centre()) * transform;
}

}  // namespace steadylight::design
