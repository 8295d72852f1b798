#pragma once

#include <bitset>
#include <cstdint>
#include <unordered_map>

#include "assets/font/face.h"
#include "geometry/path.h"

namespace steadylight::assets {

/// In em units. Ascent and descent are both positive; a line's `top` is below the baseline if it
/// is positive.
struct FontMetrics {
  struct Line {
    float top = 0;
    float thickness = 0;
  };

  float ascent = 0;
  float descent = 0;
  float line_gap = 0;
  float cap_height = 0;
  Line underline;
  Line strikethrough;
};

class Font {
 public:
  /// Slants an upright face itself if `query` asks for italics.
  Font(FontLibrary& library, hb_face_t* face, const FaceStyle& style, FontQuery query);

  const FontQuery& query() const { return query_; }
  const FontMetrics& metrics() const { return metrics_; }
  hb_font_t* handle() const { return font_.get(); }
  /// Turns HarfBuzz's lengths into em units.
  float em_per_unit() const { return em_per_unit_; }
  /// No other font of this process has had this number.
  std::uint32_t serial() const { return serial_; }

  bool covers(char32_t character) const;
  /// This font if it covers `character`, else another of the library that does, else null.
  Font* covering(char32_t character);

  /// Always the same object for one glyph.
  const SharedPath& outline(std::uint32_t glyph);

 private:
  FontLibrary& library_;
  FontQuery query_;
  HbOwned<hb_font_t> font_;
  float em_per_unit_;
  float slant_ = 0;
  std::uint32_t serial_;
  FontMetrics metrics_;
  std::bitset<128> known_ascii_;
  std::unordered_map<char32_t, Font*> substitutes_;
  std::unordered_map<std::uint32_t, SharedPath> outlines_;
};

}  // namespace steadylight::assets
