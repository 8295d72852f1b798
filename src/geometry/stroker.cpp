#include "geometry/stroker.h"

#include <utility>

namespace steadylight {
namespace {

using Vertex = CentreLine::Vertex;

/// Traces the left side of a centre line. The right side is the left side of the line reversed.
class SideTracer {
 public:
  SideTracer(const StrokeStyle& style, float tolerance, Polygon& polygon)
      : style_(style), half_width_(style.width / 2), tolerance_(tolerance), polygon_(polygon) {}

  void trace(std::span<const Vertex> vertices, bool closed) {
    for (const bool reversed : {false, true}) {
      const std::size_t count = vertices.size();
      const auto vertex = [&](std::size_t i) {
        if (!reversed) return vertices[i];
        const Vertex& mirrored = vertices[count - 1 - i];
        return Vertex{mirrored.position, -mirrored.out, -mirrored.in};
      };
      Vertex before = vertex(count - 1);
      Vertex here = vertex(0);
      for (std::size_t i = 1; i <= count; ++i) {
        const Vertex after = vertex(i < count ? i : 0);
        corner(before, here, after);
        if (i < count || closed) piece(here, after);
        before = std::exchange(here, after);
      }
      if (!closed) cap(before.position, before.out);
      if (closed || reversed) polygon_.end_contour();
    }
  }

 private:
  Point side(Point direction) const { return Point{direction.y, -direction.x} * half_width_; }
  void add(Point point) { polygon_.points.push_back(point); }

  void corner(const Vertex& before, const Vertex& here, const Vertex& after) {
    const float turn = cross(here.in, here.out);
    const float along = dot(here.in, here.out);
    if (along > 0 && std::abs(turn) * half_width_ < tolerance_ / 4)
      return add(here.position + side(here.in));
    if (turn < 0 && before.out == here.in && here.out == after.in) {
      // Between long straight pieces the inner sides simply meet, and nothing overlaps.
      const float room =
          std::min(length(here.position - before.position), length(after.position - here.position));
      if (-turn * half_width_ * 2 < room * (1 + along)) return add(mitre_tip(here));
    }
    join(here, style_.join);
  }

  Point mitre_tip(const Vertex& at) const {
    return at.position + side(at.in + at.out) * (1 / (1 + dot(at.in, at.out)));
  }

  void join(const Vertex& at, LineJoin kind) {
    add(at.position + side(at.in));
    if (cross(at.in, at.out) < 0) {
      add(at.position);
    } else if (kind == LineJoin::Round) {
      round_turn(at.position, at.in, at.out);
    } else if (kind == LineJoin::Miter &&
               (1 + dot(at.in, at.out)) * style_.miter_limit * style_.miter_limit >= 2) {
      add(mitre_tip(at));
    }
    add(at.position + side(at.out));
  }

  /// A piece that bends more tightly than the stroke is wide would fold its side over. It becomes
  /// a straight piece between round joins.
  void piece(const Vertex& from, const Vertex& to) {
    if (from.out == to.in) return;
    const Point chord = to.position - from.position;
    const float along = dot(from.out, to.in);
    const bool gentle = along > 0.7F && (1 - along) * half_width_ < 8 * tolerance_ &&
                        dot(chord + side(to.in) - side(from.out), chord) > 0;
    if (gentle) return;
    const Point direction = unit_or(chord, from.out);
    join({from.position, from.out, direction}, LineJoin::Round);
    join({to.position, direction, to.in}, LineJoin::Round);
  }

  /// The points strictly between the sides of two directions, turning clockwise by up to a half.
  void round_turn(Point centre, Point from, Point to, int depth = 0) {
    constexpr int kDeepest = 8;
    const Point apart = from - to;
    const Point middle = unit_or(from + to + Point{-apart.y, apart.x}, from);
    if ((1 - dot(from, middle)) * half_width_ < tolerance_ * 0.7F || depth == kDeepest) return;
    round_turn(centre, from, middle, depth + 1);
    add(centre + side(middle));
    round_turn(centre, middle, to, depth + 1);
  }

  void cap(Point end, Point direction) {
    if (style_.cap == LineCap::Round) round_turn(end, direction, -direction);
    if (style_.cap != LineCap::Square) return;
    add(end + direction * half_width_ + side(direction));
    add(end + direction * half_width_ - side(direction));
  }

  const StrokeStyle& style_;
  float half_width_;
  float tolerance_;
  Polygon& polygon_;
};

}  // namespace

void Stroker::outline(const Path& path, const StrokeStyle& style, float tolerance,
                      Polygon& polygon) {
  if (!(style.width > 0) || !std::isfinite(style.width)) return;
  whole_.assign(path, style.width / 2, tolerance);
  const bool cut = !style.dashes.empty() || style.drawn_fraction < 1;
  if (cut) parts_.assign_parts(whole_, style);
  const CentreLine& line = cut ? parts_ : whole_;
  SideTracer tracer(style, tolerance, polygon);
  for (const CentreLine::Contour& contour : line.contours())
    tracer.trace(line.vertices(contour), contour.closed);
}

float stroke_reach(const StrokeStyle& style) {
  constexpr float kSquareCapReach = 1.5F;
  const float mitre = style.join == LineJoin::Miter ? style.miter_limit : 0;
  return style.width / 2 * std::max(kSquareCapReach, mitre);
}

}  // namespace steadylight
