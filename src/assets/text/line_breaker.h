#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "assets/text/paragraph.h"
#include "assets/text/shaped_text.h"

namespace steadylight::assets {

struct TextLine {
  const Passage* passage = nullptr;
  /// Its glyphs, without the spaces at its end.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// An ellipsis or a hyphen after them.
  std::optional<ShapedGlyph> mark;
  /// Whether its passage goes on in the next line.
  bool wraps = false;
  float indent = 0;
  /// With the indent and the mark.
  float width = 0;
  /// Also with the spaces before a line break, which alignment ignores.
  float measured_width = 0;
  float baseline = 0;
};

/// Fills each line as far as it goes. A word that is longer than a line breaks between letters.
class LineBreaker {
 public:
  /// Call it whenever the text changes.
  void forget_text() { line_starts_.clear(); }

  TextMetrics wrap(const ShapedText& shaped, Size limit, std::vector<TextLine>& lines);

 private:
  bool may_start_line(const ShapedText& shaped, std::size_t glyph);
  /// Ends `line`, and returns the glyph that starts the next one.
  std::size_t fill(const ShapedText& shaped, float max_width, TextLine& line);

  /// One flag per unit of the text, found only once a line is too long.
  std::vector<std::uint8_t> line_starts_;
};

}  // namespace steadylight::assets
