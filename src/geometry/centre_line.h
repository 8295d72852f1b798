#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/path.h"
#include "geometry/stroke_style.h"

namespace steadylight {

/// A flattened path that remembers the curves' own directions, so that the caps and sides of a
/// wide stroke stand square to the curve rather than to a chord.
class CentreLine {
 public:
  /// The unit directions in which the line arrives and leaves. They differ at a corner.
  struct Vertex {
    Point position;
    Point in;
    Point out;
  };
  struct Contour {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// The last vertex leads back to the first.
    bool closed = false;
  };

  /// Becomes `path`, fine enough for a stroke that reaches `half_width` to each side.
  void assign(const Path& path, float half_width, float tolerance);
  /// Becomes the parts of `whole` that the style's dashes and drawn fraction leave.
  void assign_parts(const CentreLine& whole, const StrokeStyle& style);

  std::span<const Contour> contours() const { return contours_; }
  std::span<const Vertex> vertices(const Contour& contour) const {
    return std::span(vertices_).subspan(contour.begin, contour.end - contour.begin);
  }
  float length() const;

 private:
  class Cutter;

  void add_piece(Point leaving, Point end, Point arriving);
  void add_line(Point end);
  void add_curve(const Point* points, float half_width, float tolerance);
  void end_contour(bool closed);
  std::uint32_t open_begin() const { return contours_.empty() ? 0 : contours_.back().end; }

  std::vector<Vertex> vertices_;
  std::vector<Contour> contours_;
};

/// `vector` at length 1, or `otherwise` if it is too short or too long to have a direction.
inline Point unit_or(Point vector, Point otherwise) {
  const float size = length(vector);
  return size > 1e-12F && size < 1e18F ? vector * (1 / size) : otherwise;
}

}  // namespace steadylight
