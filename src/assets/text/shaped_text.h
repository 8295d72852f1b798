#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assets/text/text_style.h"
#include "geometry/path.h"

namespace steadylight::assets {

/// Lengths are design units.
struct ShapedGlyph {
  const SharedPath* outline = nullptr;
  /// The first unit of the text that it stands for.
  std::uint32_t cluster = 0;
  std::uint32_t span = 0;
  /// With letter spacing.
  float advance = 0;
  /// The letter spacing after it, which does not count at the end of a line.
  float hang = 0;
  Point offset;
  /// Odd where the text runs from right to left.
  std::uint8_t level = 0;
};

/// The glyphs between two line breaks of the text.
struct Passage {
  std::size_t begin = 0;
  std::size_t end = 0;
  /// The style at its start, which gives it a height if it is empty.
  std::uint32_t span = 0;
  /// Of its paragraph.
  std::uint8_t level = 0;
  bool starts_paragraph = true;
};

/// Styled text as glyphs in reading order, not yet wrapped.
struct ShapedText {
  std::vector<TextSpan> spans;
  ParagraphStyle style;

  std::u16string text;
  std::vector<ShapedGlyph> glyphs;
  std::vector<Passage> passages;
  char32_t missing_character = 0;

  /// Replaces the text and its glyphs, in the styles above.
  void set_text(std::string_view utf8);
  /// A glyph to end a line with, in the style of `span`.
  ShapedGlyph mark(char16_t character, std::uint32_t span, std::uint8_t level) const;

  char16_t first_unit(std::size_t glyph) const { return text[glyphs[glyph].cluster]; }
  bool starts_cluster(std::size_t glyph) const {
    return glyph == 0 || glyphs[glyph].cluster != glyphs[glyph - 1].cluster;
  }
  /// Whether it is a space that may hang over the end of a line.
  bool is_space(std::size_t glyph) const {
    return first_unit(glyph) == u' ' || first_unit(glyph) == u'\u3000';
  }
};

}  // namespace steadylight::assets
