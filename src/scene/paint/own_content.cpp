#include "scene/paint/own_content.h"

#include <algorithm>
#include <cmath>

#include "scene/paint/outline.h"
#include "scene/paint/shadows.h"

namespace steadylight::scene {
namespace {

/// The fills of a part of the node that may have its own.
const design::Paints& fills_of(const Canvas& canvas, const std::optional<design::Paints>& own) {
  // An image paint without a key stands for the image that the app gave.
  static const design::Paints given_image{
      {.source = design::ImagePaint{.fit = design::ImageFit::Stretch}}};
  if (canvas.node.setting(&NodeSettings::image)) return given_image;
  return own && !fill_override(canvas.node) ? *own : canvas.node.look.fills;
}

bool is_centred(const Canvas& canvas) {
  return canvas.source.style.stroke.align == design::StrokeAlign::Centre;
}

/// Works for any closed shape: a stroke of twice the weight, cut to one side.
void stroke_outline(Canvas& canvas, const Shape& shape) {
  if (is_centred(canvas)) return canvas.stroke(shape, canvas.stroke_style());
  canvas.on_stroke_side(shape, [&] { canvas.stroke(shape, canvas.stroke_style(2)); });
}

void draw_lettering(Canvas& canvas, const Shape& shape,
                    const std::optional<design::Paints>& fills) {
  canvas.fill(shape, fills_of(canvas, fills));
  if (canvas.has_stroke()) stroke_outline(canvas, shape);
}

void draw_text(Canvas& canvas) {
  LiveNode& node = canvas.node;
  const design::Text& text = *canvas.source.text;
  const Size size = node.drawn_size();
  const Size designed = canvas.source.size;
  const bool has_designed_box = std::abs(size.width - designed.width) < 0.5F &&
                                std::abs(size.height - designed.height) < 0.5F;
  if (text.outlines && node.text->is_as_designed() && has_designed_box) {
    for (const design::TextOutline& part : *text.outlines)
      draw_lettering(canvas, part.shape, part.fills);
    return;
  }
  const auto spans = node.text->place(canvas.tree, node, size);
  const Rect lines_box = node.text->extent();
  if (canvas.tree.document().habits().paints_span_lines) {
    canvas.pose.paint_box.top = lines_box.top;
    canvas.pose.paint_box.bottom = lines_box.bottom;
  }
  const std::optional<design::Paints> no_fills;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const design::TextRun* run = node.text->has_runs() ? &text.runs[i] : nullptr;
    const auto& fills = run ? run->fills : no_fills;
    // Lent, since a copy would allocate.
    Shape glyphs = std::move(spans[i].glyphs);
    draw_lettering(canvas, glyphs, fills);
    spans[i].glyphs = std::get<GlyphRun>(std::move(glyphs));
    if ((run ? run->style : text.style).decoration == design::Decoration::None) continue;
    Path& lines = canvas.new_path();
    for (const Rect& line : spans[i].decorations) append_shape(line, lines);
    draw_lettering(canvas, canvas.shared_path(FillRule::NonZero), fills);
  }
}

void draw_fills(Canvas& canvas) {
  if (uses_stored_paths(canvas)) {
    for (const design::Region& region : canvas.source.geometry.regions) {
      const design::Paints& fills = fills_of(canvas, region.fills);
      if (!fills.empty()) canvas.fill(fitted(canvas, region.shape), fills);
    }
  } else if (!is_curve(canvas)) {
    canvas.fill(outline_of(canvas), fills_of(canvas, std::nullopt));
  }
}

void stroke_box(Canvas& canvas) {
  const Rect& box = canvas.pose.body;
  const std::array<float, 4>& radii = canvas.node.look.radii;
  const float outer = outer_share(canvas.source.style.stroke);
  const float inward = canvas.node.look.stroke_width * (1 - outer);
  const StrokeStyle style = canvas.stroke_style();
  const bool is_even = stroke_sides(canvas, 1) == all_round(style.width);
  // A bar passes through sizes at which the stroke would fold over itself.
  const bool has_room =
      !is_metered(canvas.node) && std::min(box.width(), box.height()) > 2 * inward &&
      std::all_of(radii.begin(), radii.end(), [&](float r) { return r == 0 || r > inward; });
  if ((is_even && has_room) || !style.dashes.empty() || canvas.pose.traced) {
    return canvas.stroke(grown_box(box, radii, all_round(style.width * (outer - 0.5F))), style);
  }
  Path& ring = canvas.new_path();
  append_shape(grown_box(box, radii, stroke_sides(canvas, outer)), ring);
  append_shrunk_box(box, radii, stroke_sides(canvas, 1 - outer), ring);
  canvas.stroke(canvas.shared_path(FillRule::NonZero), std::nullopt);
}

void stroke_ellipse(Canvas& canvas) {
  Arc arc = std::get<Arc>(outline_of(canvas));
  const float width = canvas.node.look.stroke_width;
  const bool is_whole = is_whole_ellipse(arc) && !canvas.pose.builds_arc &&
                        std::min(arc.oval.width(), arc.oval.height()) > 2 * width;
  if (!is_whole && !is_curve(canvas)) return stroke_outline(canvas, arc);
  arc.oval = arc.oval.grown(width * (outer_share(canvas.source.style.stroke) - 0.5F));
  canvas.stroke(arc, canvas.stroke_style());
}

void stroke_stored_paths(Canvas& canvas) {
  const design::Geometry& geometry = canvas.source.geometry;
  const bool has_lines = !geometry.centre_lines.empty() || !geometry.regions.empty();
  const bool keeps_weight = canvas.node.look.stroke_width == canvas.source.style.stroke.style.width;
  if (!geometry.stroke_outlines.empty() && (!has_lines || (keeps_weight && !canvas.pose.traced))) {
    const auto draw = [&] {
      for (const PathShape& outline : geometry.stroke_outlines) {
        canvas.stroke(fitted(canvas, outline), std::nullopt);
      }
    };
    if (is_centred(canvas) || geometry.regions.empty()) return draw();
    canvas.on_stroke_side(outline_of(canvas), draw);
  } else if (!geometry.centre_lines.empty()) {
    canvas.stroke(joined(canvas, geometry.centre_lines), canvas.stroke_style());
  } else if (has_lines) {
    stroke_outline(canvas, outline_of(canvas));
  }
}

}  // namespace

std::optional<Color> fill_override(const LiveNode& node) {
  const auto text_color =
      node.source->text ? node.restyled(&StyleOverrides::text_color) : std::nullopt;
  return text_color ? text_color : node.restyled(&StyleOverrides::fill);
}

void draw_body(Canvas& canvas) {
  if (canvas.node.text) return draw_text(canvas);
  if (const float sigma = canvas.source.style.backdrop_blur_sigma; sigma > 0) {
    canvas.drawing.add(displaylist::BackdropBlur{outline_of(canvas), sigma});
  }
  draw_shape_shadows(canvas, false);
  draw_fills(canvas);
  draw_shape_shadows(canvas, true);
}

void draw_stroke(Canvas& canvas) {
  if (canvas.node.text || !canvas.has_stroke()) return;
  if (uses_stored_paths(canvas)) return stroke_stored_paths(canvas);
  if (canvas.source.geometry.kind == design::ShapeKind::Box) return stroke_box(canvas);
  stroke_ellipse(canvas);
}

void draw_own_content(LiveTree& tree, LiveNode& node, Drawing& drawing) {
  Canvas canvas(tree, node, drawing);
  draw_body(canvas);
  draw_stroke(canvas);
}

}  // namespace steadylight::scene
