#include "guard/safe/layout.h"

#include <algorithm>
#include <cmath>

namespace steadylight::guard {
namespace {

int whole_pixels(float length) {
  return static_cast<int>(std::lround(length));
}

/// Fills rows from the top of the band, and returns how high they are together.
int fill_rows(std::span<const float> aspects, const PixelRect& band, int height,
              std::span<PixelRect> boxes) {
  const int gap = height / 3;
  int top = band.top;
  for (std::size_t first = 0, next = 0; first < aspects.size(); first = next) {
    int used = 0;
    for (; next < aspects.size(); ++next) {
      const int width =
          std::min(whole_pixels(aspects[next] * static_cast<float>(height)), band.width());
      const int left = used > 0 && width > 0 ? used + gap : used;
      if (left + width > band.width()) break;
      boxes[next] = {left, top, left + width, top + height};
      used = left + width;
    }
    for (PixelRect& box : boxes.subspan(first, next - first)) {
      box.left += band.left + (band.width() - used) / 2;
      box.right += band.left + (band.width() - used) / 2;
    }
    top += height + gap;
  }
  return top - gap - band.top;
}

}  // namespace

PixelRect centred_in(const PixelRect& outer, int width, int height) {
  const int left = outer.left + (outer.width() - width) / 2;
  const int top = outer.top + (outer.height() - height) / 2;
  return {left, top, left + width, top + height};
}

SafeLayout::SafeLayout(int width, int height) {
  // Lengths are shares of `side`, from the centre. A square display may be round, so on one that is
  // not wide, all stays within the circle.
  const float side = std::min(static_cast<float>(height), static_cast<float>(width) / 1.6F);
  const float reach = std::clamp(static_cast<float>(width) / side / 2 - 0.3F, 0.6F, 1.1F);
  const auto box = [&](float left, float top, float right, float bottom) {
    return PixelRect{width / 2 + whole_pixels(left * side), height / 2 + whole_pixels(top * side),
                     width / 2 + whole_pixels(right * side),
                     height / 2 + whole_pixels(bottom * side)};
  };
  const auto rule = [&](float level) {
    PixelRect line = box(-reach, level, reach, level);
    line.bottom += std::max(whole_pixels(side / 360), 1);
    return line;
  };
  const float flank = 0.3F + reach * 0.45F;
  indicators = box(-reach, -0.48F, reach, -0.345F);
  upper_rule = rule(-0.33F);
  sign = box(-flank - 0.08F, -0.175F, -flank + 0.08F, -0.015F);
  speed = box(-0.38F, -0.31F, 0.38F, 0.12F);
  unit = box(-0.38F, 0.12F, 0.38F, 0.21F);
  gear = box(flank - 0.17F, -0.24F, flank + 0.17F, 0.05F);
  lower_rule = rule(0.26F);
  warnings = box(-reach, 0.275F, reach, 0.49F);
  lamp = whole_pixels(0.1F * side);
}

std::vector<PixelRect> arrange_lamps(std::span<const float> aspects, const PixelRect& band,
                                     int most_height) {
  std::vector<PixelRect> boxes(aspects.size());
  if (band.empty()) return boxes;
  for (int height = most_height; height > 0; height -= 1 + height / 24) {
    const int used = fill_rows(aspects, band, height, boxes);
    if (used > band.height()) continue;
    for (PixelRect& box : boxes) {
      box.top += (band.height() - used) / 2;
      box.bottom += (band.height() - used) / 2;
    }
    return boxes;
  }
  return std::vector<PixelRect>(aspects.size());
}

}  // namespace steadylight::guard
