#pragma once

#include <cstdint>
#include <vector>

namespace steadylight {

enum class LineCap : std::uint8_t { Butt, Round, Square };
enum class LineJoin : std::uint8_t { Miter, Round, Bevel };

/// A stroke centred on its path.
struct StrokeStyle {
  float width = 1;
  LineCap cap = LineCap::Butt;
  LineJoin join = LineJoin::Miter;
  float miter_limit = 4;
  /// Lengths that are drawn and left out in turn, as in SVG. Each contour starts the pattern anew.
  std::vector<float> dashes;
  float dash_offset = 0;
  /// Only this much of the path's length is stroked, counted through its contours in order.
  float drawn_fraction = 1;

  bool operator==(const StrokeStyle&) const = default;
};

}  // namespace steadylight
