#pragma once

#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "assets/text/text_style.h"
#include "geometry/shape.h"

namespace steadylight::assets {

inline constexpr float kUnlimited = std::numeric_limits<float>::infinity();
/// A paragraph shows only this many bytes of its text.
inline constexpr std::size_t kMaxTextBytes = 1 << 20;

struct TextMetrics {
  /// The longest line by the height of all lines.
  Size size;
  float first_baseline = 0;
  float last_baseline = 0;
  int line_count = 0;

  bool operator==(const TextMetrics&) const = default;
};

/// All that one span draws, on all lines, from the top left corner of the text.
struct PlacedSpan {
  GlyphRun glyphs;
  /// Underlines or strikethroughs.
  std::vector<Rect> decorations;
};

/// Styled text that is shaped once and can then be broken into lines at any width. It keeps its
/// memory, so that setting and placing a text no longer than an earlier one allocates nothing.
class Paragraph {
 public:
  Paragraph();
  Paragraph(Paragraph&& other) noexcept;
  Paragraph& operator=(Paragraph&& other) noexcept;
  ~Paragraph();

  /// Needs at least one span. Bytes that are not UTF-8 become U+FFFD. LF, CR, CRLF and U+2029 end
  /// a paragraph, and U+2028 a line. The first strong character of a paragraph sets its direction.
  void set(std::string_view text, std::span<const TextSpan> spans, const ParagraphStyle& style);
  /// Keeps the styles of the last set().
  void set_text(std::string_view text);

  /// Wraps at `limit.width`. With an ellipsis, lines below `limit.height` are dropped as well, but
  /// never the first.
  TextMetrics measure(Size limit = {kUnlimited, kUnlimited});

  /// Wraps as measure() does, and aligns the lines in a box that is `box_width` wide. `out` gets
  /// one entry per span, and keeps its memory.
  TextMetrics place(Size limit, float box_width, std::vector<PlacedSpan>& out);

  /// The first character of the text that no font has, which is drawn as a box; or 0.
  char32_t missing_character() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace steadylight::assets
