#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace steadylight {

/// Argb8888 is a native 0xAARRGGBB with premultiplied alpha, and serves as DRM's XRGB8888 too.
enum class PixelLayout : std::uint8_t { Argb8888, Rgb565 };

/// Pixels that something else owns.
struct PixelView {
  std::byte* data = nullptr;
  int width = 0;
  int height = 0;
  std::size_t stride = 0;  ///< Bytes from one row to the next.
  PixelLayout layout = PixelLayout::Argb8888;

  std::byte* row(int y) const { return data + static_cast<std::size_t>(y) * stride; }
};

/// An owned Argb8888 picture with no row padding.
struct Pixmap {
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> pixels;

  Pixmap() = default;
  Pixmap(int columns, int rows)
      : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

  std::uint32_t& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  std::uint32_t at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
  PixelView view() {
    return {reinterpret_cast<std::byte*>(pixels.data()), width, height, width * sizeof(pixels[0])};
  }
  bool operator==(const Pixmap&) const = default;
};

/// The pixels from (left, top) up to, but without, (right, bottom).
struct PixelRect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  constexpr int width() const { return right - left; }
  constexpr int height() const { return bottom - top; }
  constexpr bool empty() const { return right <= left || bottom <= top; }
  bool operator==(const PixelRect&) const = default;
};

}  // namespace steadylight
