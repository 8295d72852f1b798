#include "assets/text/line_placer.h"

#include <algorithm>

#include "assets/font/font.h"

namespace steadylight::assets {
namespace {

struct LineGlyph {
  const ShapedGlyph* glyph;
  /// Whether justifying adds room after it.
  bool stretches;
};

bool is_cjk(char16_t unit) {
  return (unit >= 0x3001 && unit <= 0x9fff) || (unit >= 0xff01 && unit <= 0xff60);
}

// Rule L2 of the bidirectional algorithm: reverses each stretch at or above a level, from the
// highest level down.
void order_left_to_right(std::vector<LineGlyph>& glyphs) {
  std::uint8_t highest = 0;
  for (const LineGlyph& entry : glyphs) highest = std::max(highest, entry.glyph->level);
  for (std::uint8_t level = highest; level > 0; --level) {
    const auto is_within = [&](const LineGlyph& entry) { return entry.glyph->level >= level; };
    for (auto end = glyphs.begin(); end != glyphs.end();) {
      const auto begin = std::find_if(end, glyphs.end(), is_within);
      end = std::find_if_not(begin, glyphs.end(), is_within);
      std::reverse(begin, end);
    }
  }
}

void gather(const ShapedText& shaped, const TextLine& line, std::vector<LineGlyph>& glyphs) {
  const bool justifies = line.wraps && shaped.style.align == TextAlign::Justify;
  glyphs.clear();
  for (std::size_t i = line.begin; i < line.end; ++i) {
    const bool stretches = justifies && i + 1 < line.end && shaped.starts_cluster(i + 1) &&
                           (shaped.is_space(i) || is_cjk(shaped.first_unit(i)));
    glyphs.push_back({&shaped.glyphs[i], stretches});
  }
  if (line.mark) glyphs.push_back({&*line.mark, false});
  order_left_to_right(glyphs);
}

float left_edge(TextAlign align, const TextLine& line, float spare) {
  const bool right_to_left = line.passage->level % 2 == 1;
  const float indent = right_to_left ? 0 : line.indent;
  if (align == TextAlign::Centre) return indent + spare / 2;
  if (align == TextAlign::Right || (align == TextAlign::Justify && right_to_left)) {
    return indent + spare;
  }
  return indent;
}

void decorate(const TextStyle& look, Point pen, float advance, std::vector<Rect>& rects) {
  if (look.decoration == TextDecoration::None) return;
  const FontMetrics& font = look.font->metrics();
  const FontMetrics::Line rule =
      look.decoration == TextDecoration::Underline ? font.underline : font.strikethrough;
  const Rect rect =
      Rect::of({advance, rule.thickness * look.size}, {pen.x, pen.y + rule.top * look.size});
  if (!rects.empty() && rects.back().top == rect.top && rects.back().right == rect.left) {
    rects.back().right = rect.right;
  } else {
    rects.push_back(rect);
  }
}

}  // namespace

void place_line(const ShapedText& shaped, const TextLine& line, float box_width,
                std::vector<PlacedSpan>& out) {
  thread_local std::vector<LineGlyph> glyphs;
  gather(shaped, line, glyphs);
  const auto gaps = std::count_if(glyphs.begin(), glyphs.end(),
                                  [](const LineGlyph& entry) { return entry.stretches; });
  const float spare = box_width - line.width;
  const float stretch = gaps > 0 && spare > 0 ? spare / gaps : 0;
  Point pen{left_edge(shaped.style.align, line, stretch > 0 ? 0 : spare), line.baseline};
  for (const auto [glyph, stretches] : glyphs) {
    const float advance = glyph->advance + (stretches ? stretch : 0);
    PlacedSpan& placed = out[glyph->span];
    const SharedPath& outline = *glyph->outline;
    if (!outline->empty()) placed.glyphs.glyphs.push_back({outline, pen + glyph->offset});
    decorate(shaped.spans[glyph->span].style, pen, advance, placed.decorations);
    pen.x += advance;
  }
}

}  // namespace steadylight::assets
