#pragma once

#include "geometry/centre_line.h"
#include "geometry/polygon.h"

namespace steadylight {

/// Turns strokes into areas. Keeps its working memory between calls.
class Stroker {
 public:
  /// Appends the stroke's outline, to be filled by the non-zero rule.
  void outline(const Path& path, const StrokeStyle& style, float tolerance, Polygon& polygon);

 private:
  CentreLine whole_;
  CentreLine parts_;
};

/// How far the stroke can reach from its path.
float stroke_reach(const StrokeStyle& style);

}  // namespace steadylight
