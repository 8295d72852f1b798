#include "present/chain/blit.h"

#include <algorithm>
#include <cstring>

#include "present/output/framebuffer.h"

namespace steadylight::present {
namespace {

/// A turned copy reads columns. Strips this wide keep the source's cache lines until all is used.
constexpr int kStripPixels = 64;

template <typename Pixel>
void blit_turned(const PixelView& source, Rotation rotation, const PixelView& target,
                 const PixelRect& area) {
  const auto stride = static_cast<std::ptrdiff_t>(source.stride / sizeof(Pixel));
  const std::ptrdiff_t last_row = (source.height - 1) * stride;
  const std::ptrdiff_t last_column = source.width - 1;
  // The source of the target's first pixel, and the steps to the next column and row.
  struct Walk {
    std::ptrdiff_t start, right, down;
  };
  const Walk walk = rotation == Rotation::Quarter ? Walk{last_row, -stride, 1}
                    : rotation == Rotation::Half  ? Walk{last_row + last_column, -1, -stride}
                                                  : Walk{last_column, stride, -1};
  const auto* from = reinterpret_cast<const Pixel*>(source.data) + walk.start;
  for (int left = area.left; left < area.right; left += kStripPixels) {
    const int right = std::min(left + kStripPixels, area.right);
    for (int y = area.top; y < area.bottom; ++y) {
      auto* row = reinterpret_cast<Pixel*>(target.row(y));
      for (int x = left; x < right; ++x) row[x] = from[y * walk.down + x * walk.right];
    }
  }
}

}  // namespace

Result<Rotation> rotation_of(int degrees) {
  if (degrees >= 0 && degrees < 360 && degrees % 90 == 0) return static_cast<Rotation>(degrees);
  return fail("the rotation must be 0, 90, 180 or 270 degrees, not {}", degrees);
}

PixelRect turned(const PixelRect& rect, int width, int height, Rotation rotation) {
  switch (rotation) {
    case Rotation::Quarter:
      return {height - rect.bottom, rect.left, height - rect.top, rect.right};
    case Rotation::Half:
      return {width - rect.right, height - rect.bottom, width - rect.left, height - rect.top};
    case Rotation::ThreeQuarters:
      return {rect.top, width - rect.right, rect.bottom, width - rect.left};
    case Rotation::None:
      break;
  }
  return rect;
}

void blit(const PixelView& source, Rotation rotation, const PixelView& target,
          const PixelRect& area) {
  if (rotation == Rotation::None) {
    const std::size_t size = bytes_per_pixel(source.layout);
    for (int y = area.top; y < area.bottom; ++y) {
      std::memcpy(target.row(y) + area.left * size, source.row(y) + area.left * size,
                  area.width() * size);
    }
  } else if (source.layout == PixelLayout::Rgb565) {
    blit_turned<std::uint16_t>(source, rotation, target, area);
  } else {
    blit_turned<std::uint32_t>(source, rotation, target, area);
  }
}

}  // namespace steadylight::present
