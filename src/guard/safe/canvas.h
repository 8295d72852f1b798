#pragma once

#include <array>
#include <string_view>

#include "guard/safe/safe_screen.h"

namespace steadylight::guard {

/// Red, green and blue, from 0 to 255.
using Ink = std::array<float, 3>;

/// All the drawing that the safe screen needs. Each thing is blended with the plain ground, so the
/// target is never read, and things must not overlap. What lies outside the target is left out.
class SafeCanvas {
 public:
  /// Fills the target with the ground.
  explicit SafeCanvas(const PixelView& target);

  void fill(const PixelRect& box, const Ink& ink) const;
  /// Scaled to the box. A mask takes the colour of `ink`.
  void picture(const Picture& picture, const PixelRect& box, const Ink& ink = {}) const;
  /// Centred, and as large as fits. Returns false, and draws nothing, if a part is not there.
  bool text(const Lettering& lettering, std::string_view text, const PixelRect& box,
            const Ink& ink) const;
  /// They need no prepared picture.
  void dashes(const PixelRect& box, const Ink& ink) const;
  void warning_sign(const PixelRect& box, const Ink& ink) const;

 private:
  PixelRect inside(const PixelRect& box) const;
  /// `colour` is premultiplied, and `cover` runs from 0 to 1.
  void blend(int x, int y, const Ink& colour, float cover) const;

  PixelView target_;
};

}  // namespace steadylight::guard
