#pragma once

#include <algorithm>

#include "steadylight/base/pixels.h"

namespace steadylight {

constexpr PixelRect intersection(const PixelRect& one, const PixelRect& other) {
  return {std::max(one.left, other.left), std::max(one.top, other.top),
          std::min(one.right, other.right), std::min(one.bottom, other.bottom)};
}

/// The least rectangle around both. An empty one counts too.
constexpr PixelRect hull_of(const PixelRect& one, const PixelRect& other) {
  return {std::min(one.left, other.left), std::min(one.top, other.top),
          std::max(one.right, other.right), std::max(one.bottom, other.bottom)};
}

}  // namespace steadylight
