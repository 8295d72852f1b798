#pragma once

#include <cairo.h>

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "displaylist/display_list.h"

namespace steadylight {

/// Draws a display list with Cairo, as a careful user of Cairo would: glyphs go through its glyph
/// cache, and a layer is made only where one is needed, and no larger than its content.
class CairoList {
 public:
  /// Borrows both.
  CairoList(const displaylist::DisplayList& list, Pixmap& target);

  /// Draws the whole list over black.
  void draw();
  /// A feature of the last list drawn that Cairo does not have, or empty.
  std::string_view lacks() const { return lacks_; }

 private:
  template <typename Object>
  using Owned = std::unique_ptr<Object, void (*)(Object*)>;
  using Children = std::span<const displaylist::ItemId>;

  void draw_items(Children items);
  void draw_group(const displaylist::Group& group, Children children);
  void draw_layer(const displaylist::Group& group, Children children);
  void draw_shape(const displaylist::Draw& draw);
  void show_glyphs(const GlyphRun& run);
  void trace(const Shape& shape);
  void clip(const displaylist::Clip& clip);
  void set_source(const Color& color);
  void set_source(const displaylist::Gradient& gradient);
  void set_source(const displaylist::ImagePaint& paint);
  void take_source(cairo_pattern_t* pattern, const Transform& placement);
  void set_blend(BlendMode mode);
  Rect opaque_ground() const;
  Rect extent_of(Children items) const;

  const displaylist::DisplayList& list_;
  std::string_view lacks_;
  Path path_;
  /// The glyphs of font_, and the number of each.
  std::vector<SharedPath> outlines_;
  std::map<const Path*, std::size_t> glyph_numbers_;
  std::vector<cairo_glyph_t> glyphs_;
  std::map<const Pixmap*, Owned<cairo_surface_t>> images_;
  Owned<cairo_font_face_t> font_;
  Owned<cairo_surface_t> surface_;
  Owned<cairo_t> owned_cairo_;
  cairo_t* cairo_;
};

}  // namespace steadylight
