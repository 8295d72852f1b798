#include "assets/font/font.h"

#include <atomic>

namespace steadylight::assets {
namespace {

constexpr float kItalicDegrees = -14;
constexpr float kItalicShear = 0.25F;

std::atomic<std::uint32_t> fonts_made = 0;

void set_axes(hb_font_t* font, const FontQuery& query) {
  hb_face_t* face = hb().hb_font_get_face(font);
  if (hb().hb_ot_var_has_data(face) == 0) return;
  std::vector<hb_variation_t> values{{HB_OT_TAG_VAR_AXIS_WEIGHT, query.weight},
                                     {HB_OT_TAG_VAR_AXIS_WIDTH, query.width}};
  if (query.italic) {
    hb_ot_var_axis_info_t unused{};
    const bool has_italics =
        hb().hb_ot_var_find_axis_info(face, HB_OT_TAG_VAR_AXIS_ITALIC, &unused) != 0;
    values.push_back(has_italics ? hb_variation_t{HB_OT_TAG_VAR_AXIS_ITALIC, 1}
                                 : hb_variation_t{HB_OT_TAG_VAR_AXIS_SLANT, kItalicDegrees});
  }
  for (const FontAxis& axis : query.axes) {
    values.push_back({tag_of(axis.tag.data()), axis.value});
  }
  hb().hb_font_set_variations(font, values.data(), values.size());
}

FontMetrics metrics_of(hb_font_t* font, float em_per_unit) {
  const auto metric = [&](hb_ot_metrics_tag_t tag) {
    hb_position_t value = 0;
    hb().hb_ot_metrics_get_position_with_fallback(font, tag, &value);
    return value * em_per_unit;
  };
  return {.ascent = metric(HB_OT_METRICS_TAG_HORIZONTAL_ASCENDER),
          .descent = -metric(HB_OT_METRICS_TAG_HORIZONTAL_DESCENDER),
          .line_gap = metric(HB_OT_METRICS_TAG_HORIZONTAL_LINE_GAP),
          .cap_height = metric(HB_OT_METRICS_TAG_CAP_HEIGHT),
          .underline = {-metric(HB_OT_METRICS_TAG_UNDERLINE_OFFSET),
                        metric(HB_OT_METRICS_TAG_UNDERLINE_SIZE)},
          .strikethrough = {-metric(HB_OT_METRICS_TAG_STRIKEOUT_OFFSET),
                            metric(HB_OT_METRICS_TAG_STRIKEOUT_SIZE)}};
}

struct OutlinePen {
  Transform to_em;
  Path path;

  static OutlinePen& of(void* data) { return *static_cast<OutlinePen*>(data); }
  Point at(float x, float y) const { return to_em.map({x, y}); }
};

void pen_move(hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x, float y, void*) {
  OutlinePen& pen = OutlinePen::of(data);
  pen.path.move_to(pen.at(x, y));
}

void pen_line(hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x, float y, void*) {
  OutlinePen& pen = OutlinePen::of(data);
  pen.path.line_to(pen.at(x, y));
}

void pen_cubic(hb_draw_funcs_t*, void* data, hb_draw_state_t*, float x1, float y1, float x2,
               float y2, float x, float y, void*) {
  OutlinePen& pen = OutlinePen::of(data);
  pen.path.cubic_to(pen.at(x1, y1), pen.at(x2, y2), pen.at(x, y));
}

void pen_close(hb_draw_funcs_t*, void* data, hb_draw_state_t*, void*) {
  OutlinePen::of(data).path.close();
}

// HarfBuzz turns quadratic curves into cubic ones when it is given no function for them.
auto make_pen_functions() {
  HbOwned<hb_draw_funcs_t> functions(hb().hb_draw_funcs_create());
  hb().hb_draw_funcs_set_move_to_func(functions.get(), pen_move, nullptr, nullptr);
  hb().hb_draw_funcs_set_line_to_func(functions.get(), pen_line, nullptr, nullptr);
  hb().hb_draw_funcs_set_cubic_to_func(functions.get(), pen_cubic, nullptr, nullptr);
  hb().hb_draw_funcs_set_close_path_func(functions.get(), pen_close, nullptr, nullptr);
  return functions;
}

}  // namespace

Font::Font(FontLibrary& library, hb_face_t* face, const FaceStyle& style, FontQuery query)
    : library_(library),
      query_(std::move(query)),
      font_(hb().hb_font_create(face)),
      em_per_unit_(1.0F / hb().hb_face_get_upem(face)),
      serial_(++fonts_made) {
  set_axes(handle(), query_);
  if (query_.italic && !style.italic) slant_ = kItalicShear;
  metrics_ = metrics_of(handle(), em_per_unit_);
}

bool Font::covers(char32_t character) const {
  hb_codepoint_t glyph = 0;
  return hb().hb_font_get_nominal_glyph(handle(), character, &glyph) != 0;
}

Font* Font::covering(char32_t character) {
  const bool is_ascii = character < known_ascii_.size();
  if (is_ascii && known_ascii_[character]) return this;
  if (covers(character)) {
    if (is_ascii) known_ascii_.set(character);
    return this;
  }
  const auto [entry, is_new] = substitutes_.try_emplace(character);
  if (is_new) entry->second = library_.find_covering(character, *this);
  return entry->second;
}

const SharedPath& Font::outline(std::uint32_t glyph) {
  SharedPath& outline = outlines_[glyph];
  if (!outline) {
    static const auto functions = make_pen_functions();
    OutlinePen pen{.to_em = {em_per_unit_, 0, slant_ * em_per_unit_, -em_per_unit_}};
    hb().hb_font_get_glyph_shape(handle(), glyph, functions.get(), &pen);
    outline = std::make_shared<const Path>(std::move(pen.path));
  }
  return outline;
}

}  // namespace steadylight::assets
