#pragma once

#include <hb-ot.h>

#include <memory>

#include "base/shared_library.h"

namespace steadylight::assets {

/// Loaded by the first FontLibrary. With the eight libraries behind it, that takes a millisecond,
/// which only a process that sets text should pay, and which it can spend beside other work.
struct HarfBuzz : SharedLibrary {
  SL_IMPORT(hb_blob_create);
  SL_IMPORT(hb_blob_destroy);
  SL_IMPORT(hb_blob_get_data);
  SL_IMPORT(hb_buffer_add_utf16);
  SL_IMPORT(hb_buffer_clear_contents);
  SL_IMPORT(hb_buffer_create);
  SL_IMPORT(hb_buffer_destroy);
  SL_IMPORT(hb_buffer_get_glyph_infos);
  SL_IMPORT(hb_buffer_get_glyph_positions);
  SL_IMPORT(hb_buffer_reverse);
  SL_IMPORT(hb_buffer_set_direction);
  SL_IMPORT(hb_buffer_set_script);
  SL_IMPORT(hb_draw_funcs_create);
  SL_IMPORT(hb_draw_funcs_destroy);
  SL_IMPORT(hb_draw_funcs_set_close_path_func);
  SL_IMPORT(hb_draw_funcs_set_cubic_to_func);
  SL_IMPORT(hb_draw_funcs_set_line_to_func);
  SL_IMPORT(hb_draw_funcs_set_move_to_func);
  SL_IMPORT(hb_face_collect_unicodes);
  SL_IMPORT(hb_face_create);
  SL_IMPORT(hb_face_create_for_tables);
  SL_IMPORT(hb_face_destroy);
  SL_IMPORT(hb_face_get_upem);
  SL_IMPORT(hb_face_reference_table);
  SL_IMPORT(hb_font_create);
  SL_IMPORT(hb_font_destroy);
  SL_IMPORT(hb_font_get_face);
  SL_IMPORT(hb_font_get_glyph_h_advance);
  SL_IMPORT(hb_font_get_glyph_shape);
  SL_IMPORT(hb_font_get_nominal_glyph);
  SL_IMPORT(hb_font_set_variations);
  SL_IMPORT(hb_ot_metrics_get_position_with_fallback);
  SL_IMPORT(hb_ot_name_get_utf8);
  SL_IMPORT(hb_ot_var_find_axis_info);
  SL_IMPORT(hb_ot_var_has_data);
  SL_IMPORT(hb_set_create);
  SL_IMPORT(hb_set_destroy);
  SL_IMPORT(hb_set_has);
  SL_IMPORT(hb_shape);
  SL_IMPORT(hb_unicode_funcs_get_default);
  SL_IMPORT(hb_unicode_general_category);
  SL_IMPORT(hb_unicode_script);
};

Result<const HarfBuzz*> load_harfbuzz();

/// Only once load_harfbuzz() has succeeded.
inline const HarfBuzz& hb() {
  static const HarfBuzz* const functions = load_harfbuzz().value();
  return *functions;
}

struct HbDestroyer {
  void operator()(hb_blob_t* blob) const { hb().hb_blob_destroy(blob); }
  void operator()(hb_buffer_t* buffer) const { hb().hb_buffer_destroy(buffer); }
  void operator()(hb_draw_funcs_t* functions) const { hb().hb_draw_funcs_destroy(functions); }
  void operator()(hb_face_t* face) const { hb().hb_face_destroy(face); }
  void operator()(hb_font_t* font) const { hb().hb_font_destroy(font); }
  void operator()(hb_set_t* set) const { hb().hb_set_destroy(set); }
};

template <typename T>
using HbOwned = std::unique_ptr<T, HbDestroyer>;

/// Of four letters.
constexpr hb_tag_t tag_of(const char* name) {
  return HB_TAG(name[0], name[1], name[2], name[3]);
}

}  // namespace steadylight::assets
