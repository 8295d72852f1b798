#include "design/dcf/decode.h"
#include "design/reading.h"

namespace steadylight::design::dcf {
namespace {

PathShape decode_path(const Message& source) {
  const std::vector<float> data = source.numbers(2);
  std::size_t used = 0;
  const auto next = [&] {
    if (used + 2 > data.size()) reject("a path has too few coordinates");
    used += 2;
    return Point{data[used - 2], data[used - 1]};
  };
  auto path = std::make_shared<Path>();
  for (const char command : source.text(1)) {
    if (command == 0) {
      path->move_to(next());
    } else if (command == 1) {
      path->line_to(next());
    } else if (command == 2) {
      const std::array points{next(), next(), next()};
      path->cubic_to(points[0], points[1], points[2]);
    } else if (command == 3) {
      const std::array points{next(), next()};
      path->quad_to(points[0], points[1]);
    } else if (command == 4) {
      path->close();
    } else {
      reject("a path has the unknown command {}", static_cast<int>(command));
    }
  }
  return {std::move(path), source.integer(3) == 2 ? FillRule::EvenOdd : FillRule::NonZero};
}

void decode_radii(const std::vector<Message>& radii, Geometry& geometry) {
  if (radii.empty()) return;
  if (radii.size() != geometry.radii.size()) reject("a box has {} corner radii", radii.size());
  for (std::size_t i = 0; i < radii.size(); ++i) {
    geometry.radii[i] = decode_number_or_variable(radii[i]);
  }
}

/// VectorPath and VectorArc agree on fields 1 to 3.
void decode_paths(const Message& source, Node& node) {
  Geometry& geometry = node.geometry;
  for (const Message& path : source.all(1)) geometry.regions.push_back({decode_path(path)});
  apply_enum(source.integer(3), 0, std::array{LineCap::Butt, LineCap::Round, LineCap::Square},
             node.style.stroke.style.cap);
  const bool is_progress = node.meter && node.meter->kind == MeterKind::Vector;
  // DesignCompose casts shadows from the filled area alone.
  if (geometry.regions.empty()) node.style.shadows.clear();
  if (!is_progress && !geometry.regions.empty()) return;
  if (is_progress && source.integer(3) > 3) note_undrawn(node, "the arrowheads of a meter");
  for (const Message& path : source.all(2)) {
    (is_progress ? geometry.centre_lines : geometry.stroke_outlines).push_back(decode_path(path));
  }
}

}  // namespace

void decode_shape(const Message& shape, Node& node) {
  Geometry& geometry = node.geometry;
  if (shape.has(2)) decode_radii(shape[2].all(1), geometry);
  if (shape[2].number(2) != 0) note_undrawn(node, "corner smoothing");
  if (shape.has(5)) decode_radii(shape[5].all(3), geometry);
  if (shape.has(3)) {
    geometry.kind = ShapeKind::Vector;
    decode_paths(shape[3], node);
  }
  if (const Message arc = shape[4]; shape.has(4)) {
    geometry.kind = ShapeKind::Ellipse;
    // The field that the schema calls the sweep holds the end angle.
    geometry.arc = {.start = arc.number(4),
                    .sweep = arc.number(5) - arc.number(4),
                    .inner_ratio = arc.number(6),
                    .corner_radius = arc.number(7)};
    decode_paths(arc, node);
  }
  if (shape[1].integer(1) || shape[2].integer(3) || shape[3].integer(4) || shape[4].integer(8) ||
      shape[5].integer(4)) {
    node.style.mask = Mask::Alpha;
  }
}

}  // namespace steadylight::design::dcf
