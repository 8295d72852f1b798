#include "cairo_list.h"

#include <algorithm>

namespace steadylight {
namespace {

using namespace displaylist;

constexpr cairo_user_data_key_t kOutlinesKey{};

cairo_matrix_t matrix_of(const Transform& map) {
  return {map.a, map.b, map.c, map.d, map.tx, map.ty};
}

cairo_surface_t* surface_of(const Pixmap& image, cairo_format_t format) {
  auto* pixels = reinterpret_cast<unsigned char*>(const_cast<std::uint32_t*>(image.pixels.data()));
  return cairo_image_surface_create_for_data(pixels, format, image.width, image.height,
                                             image.width * 4);
}

void trace_path(cairo_t* cairo, const Path& path) {
  const Point* p = path.points().data();
  for (const Path::Verb verb : path.verbs()) {
    if (verb == Path::Verb::Move) cairo_move_to(cairo, p->x, p->y);
    if (verb == Path::Verb::Line) cairo_line_to(cairo, p->x, p->y);
    if (verb == Path::Verb::Close) cairo_close_path(cairo);
    if (verb == Path::Verb::Cubic)
      cairo_curve_to(cairo, p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y);
    p += verb == Path::Verb::Cubic ? 3 : static_cast<int>(verb != Path::Verb::Close);
  }
}

cairo_status_t render_glyph(cairo_scaled_font_t* font, unsigned long glyph, cairo_t* cairo,
                            cairo_text_extents_t* /*extents*/) {
  const void* outlines =
      cairo_font_face_get_user_data(cairo_scaled_font_get_font_face(font), &kOutlinesKey);
  trace_path(cairo, *(*static_cast<const std::vector<SharedPath>*>(outlines))[glyph]);
  cairo_fill(cairo);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

CairoList::CairoList(const DisplayList& list, Pixmap& target)
    : list_(list),
      font_(cairo_user_font_face_create(), cairo_font_face_destroy),
      surface_(surface_of(target, CAIRO_FORMAT_ARGB32), cairo_surface_destroy),
      owned_cairo_(cairo_create(surface_.get()), cairo_destroy),
      cairo_(owned_cairo_.get()) {
  cairo_user_font_face_set_render_glyph_func(font_.get(), render_glyph);
  cairo_font_face_set_user_data(font_.get(), &kOutlinesKey, &outlines_, nullptr);
  cairo_set_font_face(cairo_, font_.get());
}

void CairoList::draw() {
  set_source(Color{0, 0, 0, 1});
  cairo_save(cairo_);
  if (const Rect hidden = opaque_ground(); !hidden.empty()) clip({hidden, true});
  cairo_paint(cairo_);
  cairo_restore(cairo_);
  draw_items({&kRootItem, 1});
  cairo_surface_flush(surface_.get());
}

/// What the first shape covers, if that is an opaque box.
Rect CairoList::opaque_ground() const {
  Transform transform;
  const DisplayList::Node* node = &list_[kRootItem];
  for (; !node->children.empty(); node = &list_[node->children[0]])
    transform = transform * std::get<Group>(node->item).transform;
  const auto* draw = std::get_if<Draw>(&node->item);
  const auto* color = draw != nullptr ? std::get_if<Color>(&draw->paint) : nullptr;
  if (color == nullptr || color->a < 1 || !std::holds_alternative<Rect>(draw->shape)) return {};
  return transform.map_bounds(std::get<Rect>(draw->shape));
}

void CairoList::draw_items(Children items) {
  for (const ItemId id : items) {
    const DisplayList::Node& node = list_[id];
    if (const auto* group = std::get_if<Group>(&node.item)) draw_group(*group, node.children);
    if (const auto* draw = std::get_if<Draw>(&node.item)) draw_shape(*draw);
    if (std::holds_alternative<BackdropBlur>(node.item)) lacks_ = "blur";
  }
}

void CairoList::draw_group(const Group& group, Children children) {
  if (!group.visible || children.empty() || !group.transform.inverse()) return;
  if (has_filter(group)) lacks_ = "blur";
  if (!group.transform.is_affine()) lacks_ = "perspective";
  if (group.mask == MaskMode::Luminance) lacks_ = "luminance mask";
  cairo_save(cairo_);
  const cairo_matrix_t matrix = matrix_of(group.transform);
  cairo_transform(cairo_, &matrix);
  if (group.clip) clip(*group.clip);
  const bool is_one_shape =
      children.size() == 1 && std::holds_alternative<Draw>(list_[children[0]].item);
  if (group.opacity < 1 || group.mask != MaskMode::None ||
      (!is_one_shape && (group.isolated || group.blend != BlendMode::Normal))) {
    draw_layer(group, children);
  } else {
    set_blend(group.blend);
    draw_items(children);
  }
  cairo_restore(cairo_);
}

void CairoList::draw_layer(const Group& group, Children children) {
  const bool masked = group.mask != MaskMode::None;
  cairo_matrix_t matrix;
  cairo_get_matrix(cairo_, &matrix);
  const Rect extent = extent_of(masked ? children.first(1) : children);
  if (extent.empty()) return;
  const auto entry = [](double value) { return static_cast<float>(value); };
  const Rect box = Transform{entry(matrix.xx), entry(matrix.yx), entry(matrix.xy),
                             entry(matrix.yy), entry(matrix.x0), entry(matrix.y0)}
                       .map_bounds(extent);
  cairo_identity_matrix(cairo_);
  cairo_rectangle(cairo_, std::floor(box.left), std::floor(box.top), std::ceil(box.width()) + 1,
                  std::ceil(box.height()) + 1);
  cairo_clip(cairo_);
  cairo_set_matrix(cairo_, &matrix);
  cairo_push_group(cairo_);
  draw_items(children.subspan(masked ? 1 : 0));
  cairo_pop_group_to_source(cairo_);
  if (!masked) {
    set_blend(group.blend);
    return cairo_paint_with_alpha(cairo_, group.opacity);
  }
  cairo_push_group_with_content(cairo_, CAIRO_CONTENT_ALPHA);
  draw_items(children.first(1));
  const Owned<cairo_pattern_t> mask(cairo_pop_group(cairo_), cairo_pattern_destroy);
  set_blend(group.blend);
  cairo_mask(cairo_, mask.get());
}

Rect CairoList::extent_of(Children items) const {
  Rect all = Rect::none();
  for (const ItemId id : items) {
    if (const auto* draw = std::get_if<Draw>(&list_[id].item)) {
      all = all.united(bounds_of(draw->shape).grown(draw->stroke ? draw->stroke->width : 0));
    } else if (const auto* group = std::get_if<Group>(&list_[id].item)) {
      const Rect inner = extent_of(list_[id].children);
      if (!inner.empty()) all = all.united(group->transform.map_bounds(inner));
    }
  }
  return all;
}

void CairoList::draw_shape(const Draw& draw) {
  std::visit([this](const auto& paint) { set_source(paint); }, draw.paint);
  const auto* run = std::get_if<GlyphRun>(&draw.shape);
  if (run != nullptr && !draw.stroke) return show_glyphs(*run);
  trace(draw.shape);
  if (!draw.stroke) return cairo_fill(cairo_);
  const StrokeStyle& style = *draw.stroke;
  if (style.drawn_fraction < 1) lacks_ = "part of a stroke";
  cairo_set_line_width(cairo_, style.width);
  cairo_set_line_cap(cairo_, static_cast<cairo_line_cap_t>(style.cap));
  cairo_set_line_join(cairo_, static_cast<cairo_line_join_t>(style.join));
  cairo_set_miter_limit(cairo_, style.miter_limit);
  const std::vector<double> dashes(style.dashes.begin(), style.dashes.end());
  cairo_set_dash(cairo_, dashes.data(), static_cast<int>(dashes.size()), style.dash_offset);
  cairo_stroke(cairo_);
}

void CairoList::show_glyphs(const GlyphRun& run) {
  glyphs_.clear();
  for (const Glyph& glyph : run.glyphs) {
    const auto [known, is_new] = glyph_numbers_.try_emplace(glyph.outline.get(), outlines_.size());
    if (is_new) outlines_.push_back(glyph.outline);
    glyphs_.push_back({known->second, glyph.position.x, glyph.position.y});
  }
  cairo_set_font_size(cairo_, run.font_size);
  cairo_show_glyphs(cairo_, glyphs_.data(), static_cast<int>(glyphs_.size()));
}

void CairoList::trace(const Shape& shape) {
  const auto* stored = std::get_if<PathShape>(&shape);
  path_.clear();
  if (stored == nullptr) append_shape(shape, path_);
  trace_path(cairo_, stored != nullptr ? *stored->path : path_);
  cairo_set_fill_rule(cairo_, fill_rule_of(shape) == FillRule::EvenOdd ? CAIRO_FILL_RULE_EVEN_ODD
                                                                       : CAIRO_FILL_RULE_WINDING);
}

void CairoList::clip(const Clip& clip) {
  trace(clip.shape);
  if (clip.inverted) {
    cairo_rectangle(cairo_, -1e4, -1e4, 2e4, 2e4);
    cairo_set_fill_rule(cairo_, CAIRO_FILL_RULE_EVEN_ODD);
  }
  cairo_clip(cairo_);
}

void CairoList::set_source(const Color& color) {
  cairo_set_source_rgba(cairo_, color.r, color.g, color.b, color.a);
}

void CairoList::set_source(const Gradient& gradient) {
  if (gradient.kind > GradientKind::Radial) lacks_ = "angular or diamond gradient";
  cairo_pattern_t* pattern = gradient.kind == GradientKind::Radial
                                 ? cairo_pattern_create_radial(0, 0, 0, 0, 0, 1)
                                 : cairo_pattern_create_linear(0, 0, 1, 0);
  for (const auto& [at, color] : *gradient.stops)
    cairo_pattern_add_color_stop_rgba(pattern, at, color.r, color.g, color.b, color.a);
  take_source(pattern, gradient.placement);
}

void CairoList::set_source(const ImagePaint& paint) {
  if (paint.video) lacks_ = "YUV";
  if (paint.opacity < 1) lacks_ = "faded image paint";
  const Pixmap& image = *paint.image;
  auto known = images_.find(&image);
  if (known == images_.end()) {
    const bool is_opaque =
        std::ranges::all_of(image.pixels, [](std::uint32_t pixel) { return pixel >> 24 == 0xff; });
    cairo_surface_t* surface =
        surface_of(image, is_opaque ? CAIRO_FORMAT_RGB24 : CAIRO_FORMAT_ARGB32);
    known = images_.emplace(&image, Owned<cairo_surface_t>(surface, cairo_surface_destroy)).first;
  }
  cairo_pattern_t* pattern = cairo_pattern_create_for_surface(known->second.get());
  // The default filter is far slower, and is needed only where we average too.
  if (paint.placement.largest_scale() > 0.5F)
    cairo_pattern_set_filter(pattern, CAIRO_FILTER_BILINEAR);
  cairo_pattern_set_extend(pattern, paint.edge == ImageEdge::Repeat  ? CAIRO_EXTEND_REPEAT
                                    : paint.edge == ImageEdge::Clamp ? CAIRO_EXTEND_PAD
                                                                     : CAIRO_EXTEND_NONE);
  take_source(pattern, paint.placement);
}

void CairoList::take_source(cairo_pattern_t* pattern, const Transform& placement) {
  const cairo_matrix_t matrix = matrix_of(placement.inverse().value_or(Transform{}));
  cairo_pattern_set_matrix(pattern, &matrix);
  cairo_set_source(cairo_, pattern);
  cairo_pattern_destroy(pattern);
}

void CairoList::set_blend(BlendMode mode) {
  static const std::map<BlendMode, cairo_operator_t> operators{
      {BlendMode::Normal, CAIRO_OPERATOR_OVER},
      {BlendMode::Darken, CAIRO_OPERATOR_DARKEN},
      {BlendMode::Multiply, CAIRO_OPERATOR_MULTIPLY},
      {BlendMode::ColorBurn, CAIRO_OPERATOR_COLOR_BURN},
      {BlendMode::Lighten, CAIRO_OPERATOR_LIGHTEN},
      {BlendMode::Screen, CAIRO_OPERATOR_SCREEN},
      {BlendMode::ColorDodge, CAIRO_OPERATOR_COLOR_DODGE},
      {BlendMode::Overlay, CAIRO_OPERATOR_OVERLAY},
      {BlendMode::SoftLight, CAIRO_OPERATOR_SOFT_LIGHT},
      {BlendMode::HardLight, CAIRO_OPERATOR_HARD_LIGHT},
      {BlendMode::Difference, CAIRO_OPERATOR_DIFFERENCE},
      {BlendMode::Exclusion, CAIRO_OPERATOR_EXCLUSION},
      {BlendMode::Hue, CAIRO_OPERATOR_HSL_HUE},
      {BlendMode::Saturation, CAIRO_OPERATOR_HSL_SATURATION},
      {BlendMode::Color, CAIRO_OPERATOR_HSL_COLOR},
      {BlendMode::Luminosity, CAIRO_OPERATOR_HSL_LUMINOSITY}};
  const auto found = operators.find(mode);
  if (found != operators.end()) return cairo_set_operator(cairo_, found->second);
  lacks_ = "linear burn or dodge";
}

}  // namespace steadylight
