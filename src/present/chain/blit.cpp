#include "present/chain/blit.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "present/output/framebuffer.h"

namespace steadylight::present {
namespace {

/// A turned copy reads columns. Strips this wide keep the source's cache lines until all is used.
constexpr int kStripPixels = 64;
/// Processors do not foresee such a walk, so memory is asked for this many rows ahead.
constexpr int kRowsAhead = 32;

/// 16 bytes of pixels. The compiler maps these vectors to SSE2 or NEON.
using Quad [[gnu::vector_size(16)]] = std::uint32_t;
using Octet [[gnu::vector_size(16)]] = std::uint16_t;

std::array<Quad, 2> zipped(Quad one, Quad other) {
  return {__builtin_shufflevector(one, other, 0, 4, 1, 5),
          __builtin_shufflevector(one, other, 2, 6, 3, 7)};
}

std::array<Octet, 2> zipped(Octet one, Octet other) {
  return {__builtin_shufflevector(one, other, 0, 8, 1, 9, 2, 10, 3, 11),
          __builtin_shufflevector(one, other, 4, 12, 5, 13, 6, 14, 7, 15)};
}

Quad reversed(Quad pixels) {
  return __builtin_shufflevector(pixels, pixels, 3, 2, 1, 0);
}

Octet reversed(Octet pixels) {
  return __builtin_shufflevector(pixels, pixels, 7, 6, 5, 4, 3, 2, 1, 0);
}

/// Copies squares whose side is one vector, and single pixels at the edges of an area.
template <typename Pixel, typename Vector>
class Turner {
 public:
  Turner(const PixelView& source, Rotation rotation, const PixelView& target)
      : from_(source.data), target_(target) {
    const auto stride = static_cast<std::ptrdiff_t>(source.stride);
    if (rotation != Rotation::ThreeQuarters) from_ += (source.height - 1) * stride;
    if (rotation != Rotation::Quarter) from_ += (source.width - 1) * kSize;
    right_ = rotation == Rotation::Quarter ? -stride : rotation == Rotation::Half ? -kSize : stride;
    down_ = rotation == Rotation::Quarter ? kSize : rotation == Rotation::Half ? -stride : -kSize;
  }

  void copy(const PixelRect& area) const {
    const int right = area.right - area.width() % kSide;
    const int bottom = area.bottom - area.height() % kSide;
    if (right_ == -kSize) {
      copy_reversed({area.left, area.top, right, bottom});
    } else {
      copy_transposed({area.left, area.top, right, bottom});
    }
    copy_pixels({right, area.top, area.right, bottom});
    copy_pixels({area.left, bottom, area.right, area.bottom});
  }

 private:
  static constexpr std::ptrdiff_t kSize = sizeof(Pixel);
  static constexpr int kSide = sizeof(Vector) / sizeof(Pixel);
  using Square = std::array<Vector, kSide>;

  const std::byte* source_of(int x, int y) const { return from_ + (x * right_ + y * down_); }
  std::byte* target_of(int x, int y) const { return target_.row(y) + x * kSize; }

  Vector load(int x, int y) const {
    Vector pixels;
    std::memcpy(&pixels, source_of(x, y), sizeof(pixels));
    return pixels;
  }
  void store(Vector pixels, int x, int y) const {
    std::memcpy(target_of(x, y), &pixels, sizeof(pixels));
  }

  void copy_pixels(const PixelRect area) const {
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; ++x)
        std::memcpy(target_of(x, y), source_of(x, y), kSize);
    }
  }

  void copy_reversed(const PixelRect area) const {
    const Turner self = *this;
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; x += kSide)
        self.store(reversed(self.load(x + kSide - 1, y)), x, y);
    }
  }

  void copy_transposed(const PixelRect area) const {
    const Turner self = *this;
    for (int left = area.left; left < area.right; left += kStripPixels) {
      const int right = std::min(left + kStripPixels, area.right);
      for (int y = area.top; y < area.bottom; y += kSide) {
        const int ahead = std::min(y + kRowsAhead, area.bottom - kSide);
        // The squares that share a cache line each ask for another of their rows.
        const std::byte* next_source = self.source_of(y / kSide % kSide, ahead);
        for (int x = left; x < right; x += kSide) {
          __builtin_prefetch(next_source + x * self.right_);
          __builtin_prefetch(self.target_of(x, ahead + (x / kSide & (kSide - 1))), 1);
          self.copy_square(x, y);
        }
      }
    }
  }

  [[gnu::always_inline]] void copy_square(int x, int y) const {
    const int first = down_ > 0 ? y : y + kSide - 1;
    const int step = down_ > 0 ? 1 : -1;
    Square square;
#pragma GCC unroll 8
    for (int i = 0; i < kSide; ++i) square[i] = load(x + i, first);
#pragma GCC unroll 3
    for (int round = 1; round < kSide; round *= 2) {
      const Square last = square;
#pragma GCC unroll 4
      for (int i = 0; i < kSide / 2; ++i) {
        const auto [low, high] = zipped(last[i], last[i + kSide / 2]);
        square[2 * i] = low;
        square[2 * i + 1] = high;
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < kSide; ++i) store(square[i], x, first + i * step);
  }

  /// The source of the target's first pixel, and the bytes to that of the next column and row.
  const std::byte* from_;
  std::ptrdiff_t right_;
  std::ptrdiff_t down_;
  PixelView target_;
};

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
    Turner<std::uint16_t, Octet>(source, rotation, target).copy(area);
  } else {
    Turner<std::uint32_t, Quad>(source, rotation, target).copy(area);
  }
}

}  // namespace steadylight::present
