#include "present/output/damage.h"

#include <cstdint>

#include "base/rect_math.h"

namespace steadylight::present {
namespace {

std::int64_t area_of(const PixelRect& rect) {
  return std::int64_t{rect.width()} * rect.height();
}

}  // namespace

void Damage::add(const PixelRect& rect) {
  if (rect.empty()) return;
  PixelRect* cheapest = nullptr;
  std::int64_t least_waste = INT64_MAX;
  for (PixelRect& known : std::span(rects_.data(), count_)) {
    const std::int64_t waste = area_of(hull_of(known, rect)) - area_of(known) - area_of(rect);
    if (waste < least_waste) {
      least_waste = waste;
      cheapest = &known;
    }
  }
  if (cheapest != nullptr && (least_waste <= 0 || count_ == rects_.size())) {
    *cheapest = hull_of(*cheapest, rect);
  } else {
    rects_[count_++] = rect;
  }
}

void Damage::add(const Damage& other) {
  for (const PixelRect& rect : other.rects()) add(rect);
}

Damage Damage::within(int width, int height, std::span<const PixelRect> rects) {
  Damage damage;
  if (rects.empty()) damage.add(PixelRect{0, 0, width, height});
  for (const PixelRect& rect : rects) {
    damage.add(intersection(rect, {0, 0, width, height}));
  }
  return damage;
}

}  // namespace steadylight::present
