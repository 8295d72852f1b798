#include "assets/text/shaped_text.h"

#include <algorithm>
#include <cmath>

#include "assets/text/shaper.h"
#include "assets/text/unicode.h"

namespace steadylight::assets {
namespace {

/// What one thread needs only while it shapes.
struct ShapingScratch {
  std::vector<std::size_t> span_ends;
  std::vector<std::uint8_t> levels;
  std::vector<FontFeature> features;
};

thread_local ShapingScratch shaping_scratch;

hb_script_t script_of(char32_t character) {
  if (character < 0x80) return (character | 0x20) - 'a' < 26 ? HB_SCRIPT_LATIN : HB_SCRIPT_COMMON;
  const hb_script_t script = hb().hb_unicode_script(hb().hb_unicode_funcs_get_default(), character);
  return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

// Marks, joiners, variation selectors and skin tones go with the character before them.
bool attaches(char32_t character) {
  if (character < kSoftHyphen) return false;
  const auto kind =
      hb().hb_unicode_general_category(hb().hb_unicode_funcs_get_default(), character);
  return kind == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
         kind == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
         kind == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
         kind == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
         (character >= 0x1f3fb && character <= 0x1f3ff);
}

// HarfBuzz makes the other spaces from a font's plain one.
bool is_any_space(char32_t character) {
  return character >= 0xa0 &&
         hb().hb_unicode_general_category(hb().hb_unicode_funcs_get_default(), character) ==
             HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR;
}

// Letter spacing would tear these apart.
bool joins_letters(hb_script_t script) {
  constexpr std::array kScripts{HB_SCRIPT_ARABIC,    HB_SCRIPT_SYRIAC,  HB_SCRIPT_NKO,
                                HB_SCRIPT_MONGOLIAN, HB_SCRIPT_BENGALI, HB_SCRIPT_GURMUKHI,
                                HB_SCRIPT_DEVANAGARI};
  return std::find(kScripts.begin(), kScripts.end(), script) != kScripts.end();
}

std::span<const FontFeature> features_of(const TextStyle& style, bool is_spaced) {
  std::vector<FontFeature>& features = shaping_scratch.features;
  features.clear();
  if (is_spaced) features = {{{'l', 'i', 'g', 'a'}, 0}, {{'c', 'l', 'i', 'g'}, 0}};
  if (style.text_case == TextCase::SmallCaps || style.text_case == TextCase::AllSmallCaps) {
    features.push_back({{'s', 'm', 'c', 'p'}});
  }
  if (style.text_case == TextCase::AllSmallCaps) features.push_back({{'c', '2', 's', 'c'}});
  features.insert(features.end(), style.features.begin(), style.features.end());
  return features;
}

float advance_of(const FontGlyph& glyph, float size, float pixel_grid) {
  if (pixel_grid == 0) return glyph.advance * size;
  const float pixels = (glyph.advance - glyph.kerning) * size * pixel_grid;
  return std::round(std::round(pixels * 64) / 64) / pixel_grid + glyph.kerning * size;
}

void append_glyphs(const ShapedText& shaped, ShapeRequest request, std::uint32_t span,
                   std::uint8_t level, std::vector<ShapedGlyph>& out) {
  const TextStyle& style = shaped.spans[span].style;
  const bool is_spaced = style.letter_spacing != 0 && !joins_letters(request.script);
  request.right_to_left = level % 2 == 1;
  request.features = features_of(style, is_spaced);
  const float spacing = is_spaced ? style.letter_spacing : 0;
  const bool is_centred = shaped.style.centres_letter_spacing;
  const Point shift{is_centred ? spacing / 2 : 0, 0};
  const std::span<const FontGlyph> glyphs = shape(request);
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    const FontGlyph& glyph = glyphs[i];
    float advance = advance_of(glyph, style.size, shaped.style.pixel_grid);
    const std::size_t to_the_right = request.right_to_left ? i - 1 : i + 1;
    if (is_spaced &&
        (to_the_right >= glyphs.size() || glyphs[to_the_right].cluster != glyph.cluster) &&
        !attaches(request.text[glyph.cluster])) {
      advance += spacing;
    }
    out.push_back({glyph.outline, glyph.cluster, span, advance, is_centred ? 0 : spacing,
                   Point{glyph.x_offset, glyph.y_offset} * style.size + shift, level});
  }
}

/// Cuts a text where its span, direction, font or script changes, and shapes the pieces.
class Itemizer {
 public:
  explicit Itemizer(ShapedText& shaped) : shaped_(shaped), text_(shaped.text) {}

  void shape_paragraph(std::size_t begin, std::size_t end) {
    const std::u16string_view paragraph = text_.substr(begin, end - begin);
    std::uint8_t level = 0;
    if (may_be_bidirectional(paragraph)) {
      level = find_bidi_levels(paragraph, std::span(levels_).subspan(begin));
    }
    for (std::size_t at = begin; at <= end; ++at) {
      const std::size_t stop = std::min(text_.substr(0, end).find(kLineSeparator, at), end);
      Passage passage{shaped_.glyphs.size(), 0, span_at(at), level, at == begin};
      while (at < stop) at = shape_piece(at, stop);
      passage.end = shaped_.glyphs.size();
      shaped_.passages.push_back(passage);
    }
  }

 private:
  std::uint32_t span_at(std::size_t index) {
    while (span_ + 1 < span_ends_.size() && span_ends_[span_] <= index) ++span_;
    return span_;
  }

  Font* font_for(char32_t character, Font* current) {
    Font* wanted = shaped_.spans[span_].style.font;
    if (current != nullptr && attaches(character)) return current;
    if (is_any_space(character)) return wanted;
    if (Font* font = wanted->covering(character)) return font;
    if (shaped_.missing_character == 0 && !attaches(character))
      shaped_.missing_character = character;
    return wanted;
  }

  std::size_t shape_piece(std::size_t begin, std::size_t stop) {
    const std::size_t limit = std::min(stop, span_ends_[span_at(begin)]);
    ShapeRequest piece{.text = text_, .begin = begin, .end = begin};
    while (piece.end < limit && levels_[piece.end] == levels_[begin]) {
      std::size_t next = piece.end;
      const char32_t character = next_character(text_, next);
      Font* font = font_for(character, piece.font);
      const hb_script_t script = script_of(character);
      if (piece.font != nullptr && font != piece.font) break;
      if (piece.script == HB_SCRIPT_COMMON) piece.script = script;
      if (script != HB_SCRIPT_COMMON && script != piece.script) break;
      piece.font = font;
      piece.end = next;
    }
    append_glyphs(shaped_, piece, span_, levels_[begin], shaped_.glyphs);
    return piece.end;
  }

  ShapedText& shaped_;
  std::u16string_view text_;
  const std::vector<std::size_t>& span_ends_ = shaping_scratch.span_ends;
  std::vector<std::uint8_t>& levels_ = shaping_scratch.levels;
  std::uint32_t span_ = 0;
};

}  // namespace

void ShapedText::set_text(std::string_view utf8) {
  text.clear();
  glyphs.clear();
  passages.clear();
  missing_character = 0;
  shaping_scratch.span_ends.clear();
  std::size_t read = 0;
  for (const TextSpan& span : spans) {
    const std::size_t begin = text.size();
    append_utf8(utf8, read, &span == &spans.back() ? utf8.size() : std::min(span.end, utf8.size()),
                text);
    apply_case(span.style.text_case, begin, text);
    shaping_scratch.span_ends.push_back(text.size());
  }
  shaping_scratch.levels.assign(text.size(), 0);
  Itemizer itemizer(*this);
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(u'\n', begin), text.size());
    itemizer.shape_paragraph(begin, end);
    begin = end + 1;
  }
}

ShapedGlyph ShapedText::mark(char16_t character, std::uint32_t span, std::uint8_t level) const {
  const TextStyle& look = spans[span].style;
  Font* font = look.font->covering(character);
  const FontGlyph glyph =
      shape({.text = {&character, 1}, .end = 1, .font = font != nullptr ? font : look.font})
          .front();
  return {.outline = glyph.outline,
          .span = span,
          .advance = advance_of(glyph, look.size, style.pixel_grid),
          .level = level};
}

}  // namespace steadylight::assets
