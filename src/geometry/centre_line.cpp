#include "geometry/centre_line.h"

#include <numeric>

#include "geometry/cubic.h"

namespace steadylight {
namespace {

constexpr Point kAnyDirection{1, 0};
/// A pattern that would cut a path into more pieces than this is drawn solid.
constexpr float kMostDashes = 100'000;

/// Calls `visit(from, to, length)` for each piece of a contour.
template <typename Visit>
void for_each_piece(std::span<const CentreLine::Vertex> vertices, bool closed, Visit visit) {
  const std::size_t pieces = closed ? vertices.size() : vertices.size() - 1;
  for (std::size_t i = 0; i < pieces; ++i) {
    const CentreLine::Vertex& to = vertices[(i + 1) % vertices.size()];
    visit(vertices[i], to, length(to.position - vertices[i].position));
  }
}

}  // namespace

/// Walks contours with a pen that the dash pattern lifts and lowers, until the length is used up.
class CentreLine::Cutter {
 public:
  Cutter(CentreLine& parts, const StrokeStyle& style, float whole_length)
      : parts_(parts), dashes_(style.dashes) {
    if (style.drawn_fraction < 1) length_left_ = whole_length * style.drawn_fraction;
    const float period = std::accumulate(dashes_.begin(), dashes_.end(), 0.F);
    const bool usable =
        std::all_of(dashes_.begin(), dashes_.end(), [](float dash) { return dash >= 0; }) &&
        period > 0 && std::isfinite(period + style.dash_offset) &&
        whole_length / period * static_cast<float>(dashes_.size()) < kMostDashes;
    if (!usable) {
      dashes_ = {};
      return;
    }
    // An odd pattern repeats with the pen's roles swapped.
    offset_ = std::fmod(style.dash_offset, 2 * period);
    if (offset_ < 0) offset_ += 2 * period;
  }

  void cut(std::span<const Vertex> vertices, bool closed) {
    if (!(length_left_ > 0)) return;
    start_pattern();
    const std::size_t first_part = parts_.contours_.size();
    const bool started_down = down();
    if (started_down) parts_.vertices_.push_back(vertices[0]);
    for_each_piece(vertices, closed, [&](const Vertex& from, const Vertex& to, float length) {
      if (length_left_ > 0) cut_piece(from, to, length);
    });
    if (!down()) return;
    if (!closed || !started_down || !(length_left_ > 0)) return parts_.end_contour(false);
    parts_.vertices_.pop_back();
    if (parts_.contours_.size() == first_part) return parts_.end_contour(true);
    // The last dash runs on into the first.
    Contour& first = parts_.contours_[first_part];
    for (std::uint32_t i = first.begin; i < first.end; ++i)
      parts_.vertices_.push_back(i == first.begin ? vertices[0] : Vertex(parts_.vertices_[i]));
    first.begin = first.end;
    parts_.end_contour(false);
  }

 private:
  bool down() const { return dash_ % 2 == 0; }
  void next_dash() { dash_left_ = dashes_[++dash_ % dashes_.size()]; }

  void start_pattern() {
    dash_ = 0;
    dash_left_ = dashes_.empty() ? kEndless : dashes_[0];
    float skip = offset_;
    for (; skip > 0 && skip >= dash_left_ && dash_ < 2 * dashes_.size(); next_dash())
      skip -= dash_left_;
    dash_left_ = std::max(dash_left_ - skip, 0.F);
  }

  void cut_piece(const Vertex& from, const Vertex& to, float length) {
    const auto vertex_at = [&](double distance) {
      const auto t = static_cast<float>(length > 0 ? distance / length : 0);
      const Point direction = unit_or(mix(from.out, to.in, t), from.out);
      return Vertex{mix(from.position, to.position, t), direction, direction};
    };
    const float used = std::min(length, length_left_);
    length_left_ -= length;
    double done = 0;
    while (done + dash_left_ < used) {
      done += dash_left_;
      parts_.vertices_.push_back(vertex_at(done));
      if (down()) parts_.end_contour(false);
      next_dash();
    }
    dash_left_ = std::max(static_cast<float>(dash_left_ - (used - done)), 0.F);
    if (down()) parts_.vertices_.push_back(used < length ? vertex_at(used) : to);
  }

  static constexpr float kEndless = std::numeric_limits<float>::infinity();

  CentreLine& parts_;
  std::span<const float> dashes_;
  float offset_ = 0;
  float length_left_ = kEndless;
  std::size_t dash_ = 0;
  float dash_left_ = 0;
};

void CentreLine::assign(const Path& path, float half_width, float tolerance) {
  vertices_.clear();
  contours_.clear();
  const Point* next = path.points().data();
  bool only_moved = true;
  const auto end_open_contour = [&] {
    if (only_moved) vertices_.resize(open_begin());
    end_contour(false);
  };
  for (const Path::Verb verb : path.verbs()) {
    switch (verb) {
      case Path::Verb::Move:
        end_open_contour();
        vertices_.push_back({*next++, kAnyDirection, kAnyDirection});
        break;
      case Path::Verb::Line:
        add_line(*next++);
        break;
      case Path::Verb::Cubic:
        add_curve(next - 1, half_width, tolerance);
        next += 3;
        break;
      case Path::Verb::Close: {
        const std::uint32_t begin = open_begin();
        add_line(vertices_[begin].position);
        const bool has_length = vertices_.size() > begin + 1;
        if (has_length) {
          vertices_[begin].in = vertices_.back().in;
          vertices_.pop_back();
        }
        end_contour(has_length);
      }
    }
    only_moved = verb == Path::Verb::Move;
  }
  end_open_contour();
}

void CentreLine::assign_parts(const CentreLine& whole, const StrokeStyle& style) {
  vertices_.clear();
  contours_.clear();
  const float whole_length = whole.length();
  if (!std::isfinite(whole_length)) return;
  Cutter cutter(*this, style, whole_length);
  for (const Contour& contour : whole.contours_)
    cutter.cut(whole.vertices(contour), contour.closed);
  std::erase_if(contours_, [](const Contour& part) { return part.begin == part.end; });
}

float CentreLine::length() const {
  double sum = 0;
  for (const Contour& contour : contours_) {
    for_each_piece(vertices(contour), contour.closed,
                   [&](const Vertex&, const Vertex&, float piece) { sum += piece; });
  }
  return static_cast<float>(sum);
}

void CentreLine::add_piece(Point leaving, Point end, Point arriving) {
  vertices_.back().out = leaving;
  vertices_.push_back({end, arriving, arriving});
}

void CentreLine::add_line(Point end) {
  const Point from = vertices_.back().position;
  const Point along = end - from;
  // A length that is only rounding noise has no direction worth a join.
  if (dot(along, along) <= dot(from, from) * 1e-12F) return;
  const Point direction = unit_or(along, kAnyDirection);
  add_piece(direction, end, direction);
}

void CentreLine::add_curve(const Point* points, float half_width, float tolerance) {
  const Cubic curve{points[0], points[1], points[2], points[3]};
  if (curve.start == curve.first && curve.start == curve.second) return add_line(curve.end);
  const Point chord = unit_or(curve.end - curve.start, kAnyDirection);
  const Point leaving =
      unit_or(curve.first - curve.start, unit_or(curve.second - curve.start, chord));
  const Point arriving = unit_or(curve.end - curve.second, unit_or(curve.end - curve.first, chord));
  const Point middle = unit_or(curve.second - curve.first, chord);
  const float turn = steadylight::length(middle - leaving) + steadylight::length(arriving - middle);
  const int steps = curve.steps(tolerance, half_width * turn * turn / 6);
  const float step = 1 / static_cast<float>(steps);
  Point direction = leaving;
  for (int i = 1; i < steps; ++i) {
    const Point onward = unit_or(curve.velocity(step * i), direction);
    add_piece(direction, curve.at(step * i), onward);
    direction = onward;
  }
  add_piece(direction, curve.end, arriving);
}

void CentreLine::end_contour(bool closed) {
  const std::uint32_t begin = open_begin();
  if (vertices_.size() == begin) return;
  if (!closed) {
    vertices_[begin].in = vertices_[begin].out;
    vertices_.back().out = vertices_.back().in;
  }
  contours_.push_back({begin, static_cast<std::uint32_t>(vertices_.size()), closed});
}

}  // namespace steadylight
