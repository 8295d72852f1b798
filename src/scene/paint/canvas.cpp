#include "scene/paint/canvas.h"

#include "base/overloaded.h"
#include "scene/paint/outline.h"

namespace steadylight::scene {

bool is_translation(const Transform& transform) {
  return transform == Transform::translate({transform.tx, transform.ty});
}

bool translate(Shape& shape, Point by) {
  const auto shift = [by](Rect& rect) {
    rect = {rect.left + by.x, rect.top + by.y, rect.right + by.x, rect.bottom + by.y};
  };
  std::visit(
      Overloaded{[&](Rect& rect) { shift(rect); }, [&](RoundedRect& box) { shift(box.rect); },
                 [&](Arc& arc) { shift(arc.oval); }, [](const PathShape&) {},
                 [&](GlyphRun& run) {
                   for (Glyph& glyph : run.glyphs) glyph.position = glyph.position + by;
                 }},
      shape);
  return !std::holds_alternative<PathShape>(shape) || by == Point{};
}

void Canvas::fill(const Shape& shape, const design::Paints& paints) {
  add(shape, paints, {pose.paint_box}, std::nullopt);
}

void Canvas::stroke(const Shape& shape, const std::optional<StrokeStyle>& style) {
  // A straight line has no height for its paints to span.
  Rect box = pose.paint_box;
  box.right = std::max(box.right, box.left + node.look.stroke_width);
  box.bottom = std::max(box.bottom, box.top + node.look.stroke_width);
  add(shape, node.look.strokes, {box, node.look.stroke_width * outer_share(source.style.stroke)},
      style);
}

StrokeStyle Canvas::stroke_style(float factor) const {
  StrokeStyle style = source.style.stroke.style;
  style.width = node.look.stroke_width * factor;
  style.drawn_fraction = pose.traced.value_or(1);
  return style;
}

Path& Canvas::new_path() {
  tree.scratch_path.clear();
  return tree.scratch_path;
}

PathShape Canvas::shared_path(FillRule rule) {
  return {node.paths.share(tree.scratch_path), rule};
}

Shape Canvas::moved(const Shape& shape, const Transform& transform) {
  Shape copy = shape;
  if (is_translation(transform) && translate(copy, {transform.tx, transform.ty})) return copy;
  if (const auto* stored = std::get_if<PathShape>(&shape)) {
    new_path().append(*stored->path, transform);
  } else {
    Path outline;
    append_shape(shape, outline);
    new_path().append(outline, transform);
  }
  return shared_path(fill_rule_of(shape));
}

void Canvas::fade(displaylist::Paint& paint, float opacity) {
  std::visit(Overloaded{[&](Color& color) { color = color.faded(opacity); },
                        [&](displaylist::ImagePaint& image) { image.opacity *= opacity; },
                        [&](displaylist::Gradient& gradient) {
                          auto& stops = tree.scratch_stops = *gradient.stops;
                          for (auto& stop : stops) stop.color = stop.color.faded(opacity);
                          gradient.stops = node.stops.share(stops);
                        }},
             paint);
}

void Canvas::add(const Shape& shape, const design::Paints& paints, const Area& area,
                 const std::optional<StrokeStyle>& style) {
  for (const design::Paint& paint : paints) {
    const bool blends = paint.blend != BlendMode::Normal;
    if (blends) drawing.open({.blend = paint.blend});
    drawing.add(displaylist::Draw{tree.writer.copy_of(shape), paint_for(paint, area), style});
    if (blends) drawing.close();
  }
}

displaylist::Paint Canvas::paint_for(const design::Paint& paint, const Area& area) {
  if (const auto* gradient = std::get_if<design::GradientPaint>(&paint.source)) {
    return gradient_for(*gradient, area.box, paint.opacity);
  }
  if (const auto* image = std::get_if<design::ImagePaint>(&paint.source)) {
    return image_for(*image, area, paint.opacity);
  }
  return tree.resolve(node, std::get<design::Bound<Color>>(paint.source)).faded(paint.opacity);
}

displaylist::Paint Canvas::gradient_for(const design::GradientPaint& gradient, const Rect& box,
                                        float opacity) {
  std::vector<displaylist::ColorStop>& stops = tree.scratch_stops;
  stops.clear();
  for (const design::GradientStop& stop : gradient.stops) {
    stops.push_back({stop.position, tree.resolve(node, stop.color).faded(opacity)});
  }
  return displaylist::Gradient{
      .kind = static_cast<displaylist::GradientKind>(gradient.kind),  // The two run in one order.
      .placement = Transform::translate({box.left, box.top}) * gradient.placement(box.size()),
      .stops = node.stops.share(stops),
      .mixes_premultiplied = tree.document().habits().mixes_gradients_premultiplied};
}

displaylist::Paint Canvas::image_for(const design::ImagePaint& image, const Area& area,
                                     float opacity) {
  std::shared_ptr<const Pixmap> pixels;
  const ImageSource* given = image.key.empty() ? node.setting(&NodeSettings::image) : nullptr;
  if (given && std::holds_alternative<std::shared_ptr<const Pixmap>>(*given)) {
    pixels = std::get<std::shared_ptr<const Pixmap>>(*given);
  } else {
    pixels = tree.image(node, given ? std::get<std::string>(*given) : image.key);
  }
  if (!pixels || pixels->pixels.empty()) return Color{};

  const Rect& box = area.box;
  const Size size{static_cast<float>(pixels->width), static_cast<float>(pixels->height)};
  const Transform placement = image.placement(size, box.size());
  // The edge of an image that covers all that is drawn must not fade.
  const Rect covered = placement.map_bounds(Rect::of(size)).grown(0.01F);
  const bool is_upright = placement.b * placement.a == 0 && placement.c * placement.d == 0;
  const bool covers =
      is_upright && covered.united(Rect::of(box.size()).grown(area.overhang)) == covered;
  using displaylist::ImageEdge;
  const ImageEdge edge = image.fit == design::ImageFit::Tile
                             ? ImageEdge::Repeat
                             : (covers ? ImageEdge::Clamp : ImageEdge::Transparent);
  return displaylist::ImagePaint{.image = std::move(pixels),
                                 .placement = Transform::translate({box.left, box.top}) * placement,
                                 .edge = edge,
                                 .opacity = opacity};
}

}  // namespace steadylight::scene
