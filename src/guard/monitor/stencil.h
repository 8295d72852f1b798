#pragma once

#include <array>
#include <cstdint>

#include "steadylight/base/pixels.h"

namespace steadylight::guard {

/// Red, green and blue.
using Rgb = std::array<std::uint8_t, 3>;

/// The largest difference in any channel.
int distance(const Rgb& a, const Rgb& b);

/// The expected picture of a lit lamp: some of its pixels, and some beside them. It is made from
/// the lamp alone, so it holds on any background.
struct Stencil {
  static constexpr std::size_t kMostInk = 48;
  static constexpr std::size_t kMostPoints = 64;

  struct Point {
    std::uint16_t x = 0;
    std::uint16_t y = 0;
    /// The lamp over black and over white. They are equal where it is opaque.
    Rgb low{};
    Rgb high{};

    bool operator==(const Point&) const = default;
  };

  /// The upright picture that it is for.
  int width = 0;
  int height = 0;
  /// Holds the points of the lamp itself.
  PixelRect box;
  /// The points are the lamp's main colour, then its second colour if it has one, such as a symbol
  /// on a plate, and then the gaps: pixels that it leaves alone. These are where each part ends.
  std::uint8_t first_end = 0;
  std::uint8_t ink_end = 0;
  std::uint8_t gaps_end = 0;
  std::array<Point, kMostPoints> points{};

  /// There is nothing to look for.
  bool empty() const { return ink_end == 0; }
  bool operator==(const Stencil&) const = default;
};

/// What a buffer holds at the points of a stencil.
using Sighting = std::array<Rgb, Stencil::kMostPoints>;

// Only a picture that is clearly wrong may raise an alarm. So the test for a lamp that should be
// lit is lenient, and that for one that should be dark is strict.

/// Whether a driver would see the lamp: more than half of each of its colours is there, as designed
/// or through a gloss or a dimming layer.
bool shows_lamp(const Stencil& stencil, const Sighting& seen);
/// Whether it is this very lamp, and not a background of its colour or its unlit outline.
bool is_surely_lamp(const Stencil& stencil, const Sighting& seen);
/// Whether the ink stands out from the gaps, or has its two colours.
bool shows_shape(const Stencil& stencil, const Sighting& seen);
/// Whether lighting the lamp over `ground` would plainly change it.
bool would_change(const Stencil& stencil, const Sighting& ground);
bool look_alike(const Stencil& stencil, const Sighting& a, const Sighting& b);

}  // namespace steadylight::guard
