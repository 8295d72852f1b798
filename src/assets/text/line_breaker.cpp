#include "assets/text/line_breaker.h"

#include <algorithm>
#include <cmath>

#include "assets/font/font.h"
#include "assets/text/unicode.h"

namespace steadylight::assets {
namespace {

// A text must fit the box that was made from its own measured size.
constexpr float kSlack = 1.0F / 128;

float width_of(const ShapedText& shaped, const TextLine& line) {
  float width = line.indent;
  for (std::size_t i = line.begin; i < line.end; ++i) width += shaped.glyphs[i].advance;
  if (line.mark) return width + line.mark->advance;
  return line.end > line.begin ? width - shaped.glyphs[line.end - 1].hang : width;
}

void drop_last_spaces(const ShapedText& shaped, TextLine& line) {
  while (line.end > line.begin && shaped.is_space(line.end - 1)) --line.end;
}

// The start of the first cluster that does not fit. Spaces always fit.
std::size_t first_overflow(const ShapedText& shaped, const TextLine& line, float max_width) {
  float width = line.indent;
  std::size_t cluster = line.begin;
  for (std::size_t i = line.begin; i < line.passage->end; ++i) {
    if (shaped.starts_cluster(i)) cluster = i;
    width += shaped.glyphs[i].advance;
    const float hang = line.mark ? 0 : shaped.glyphs[i].hang;
    if (width - hang > max_width + kSlack && !shaped.is_space(i)) return cluster;
  }
  return line.passage->end;
}

std::uint32_t span_before(const ShapedText& shaped, const TextLine& line, std::size_t glyph) {
  return glyph > line.passage->begin ? shaped.glyphs[glyph - 1].span : line.passage->span;
}

std::optional<ShapedGlyph> hyphen_before(const ShapedText& shaped, std::size_t glyph) {
  if (shaped.first_unit(glyph - 1) != kSoftHyphen) return {};
  return shaped.mark(u'-', shaped.glyphs[glyph - 1].span, shaped.glyphs[glyph - 1].level);
}

void end_with_ellipsis(const ShapedText& shaped, float max_width, TextLine& line) {
  line.wraps = false;
  line.mark = shaped.mark(u'\u2026', span_before(shaped, line, line.end), line.passage->level);
  line.end = first_overflow(shaped, line, max_width - line.mark->advance);
  drop_last_spaces(shaped, line);
  line.width = line.measured_width = width_of(shaped, line);
}

/// How far a line reaches from its baseline.
struct LineExtent {
  float ascent = 0;
  float descent = 0;
  float cap_height = 0;
  float height = 0;

  void include(const TextStyle& look, const ParagraphStyle& style) {
    const FontMetrics& font = look.font->metrics();
    float above = font.ascent * look.size;
    float below = font.descent * look.size;
    float wanted = look.line_height;
    if (const float grid = style.pixel_grid; grid != 0) {
      above = std::ceil(above * grid - 0.5F) / grid;  // Android rounds a half towards the baseline.
      below = std::round(below * grid) / grid;
      wanted = std::ceil(wanted * grid) / grid;
    }
    if (wanted == 0) {
      wanted = (above + below + font.line_gap * look.size) * look.font_heights;
      if (style.rounds_line_height) wanted = std::round(wanted);
    }
    ascent = std::max(ascent, above);
    descent = std::max(descent, below);
    cap_height = std::max(cap_height, font.cap_height * look.size);
    height = std::max(height, wanted);
  }

  float above(LineTrim trim) const {
    if (trim == LineTrim::None) return ascent + (height - ascent - descent) / 2;
    return trim == LineTrim::Leading ? ascent : cap_height;
  }

  float below(LineTrim trim) const {
    if (trim == LineTrim::None) return height - above(trim);
    return trim == LineTrim::Leading ? descent : 0;
  }
};

LineExtent extent_of(const ShapedText& shaped, const TextLine& line) {
  const bool is_empty = line.begin == line.end;
  const std::uint32_t first = is_empty ? line.passage->span : shaped.glyphs[line.begin].span;
  LineExtent extent;
  extent.include(shaped.spans[first].style, shaped.style);
  for (std::size_t i = line.begin + 1; i < line.end; ++i) {
    const std::uint32_t span = shaped.glyphs[i].span;
    if (span != shaped.glyphs[i - 1].span) extent.include(shaped.spans[span].style, shaped.style);
  }
  return extent;
}

/// Stacks lines until a limit is reached.
class LineStack {
 public:
  LineStack(const ShapedText& shaped, Size limit, std::vector<TextLine>& lines)
      : shaped_(shaped), style_(shaped.style), limit_(limit), lines_(lines) {
    lines_.clear();
  }

  /// False if the line, and so all after it, must be dropped.
  bool add(TextLine line) {
    // DesignCompose gives every line the extent of the first.
    const bool repeats = style_.trim == LineTrim::Leading && !lines_.empty();
    const LineExtent extent = repeats ? last_ : extent_of(shaped_, line);
    line.baseline = extent.above(style_.trim);
    if (!lines_.empty()) {
      const bool is_spaced = line.passage->starts_paragraph && line.begin == line.passage->begin;
      line.baseline = lines_.back().baseline + last_.below(LineTrim::None) +
                      (is_spaced ? style_.paragraph_spacing : 0) + extent.above(LineTrim::None);
      const bool is_too_low = line.baseline + extent.below(style_.trim) > limit_.height + kSlack;
      if (static_cast<int>(lines_.size()) == style_.max_lines || (style_.ellipsis && is_too_low)) {
        if (style_.ellipsis) end_with_ellipsis(shaped_, limit_.width, lines_.back());
        return false;
      }
    }
    last_ = extent;
    lines_.push_back(line);
    return true;
  }

  TextMetrics metrics() const {
    Size size{0, lines_.back().baseline + last_.below(style_.trim)};
    for (const TextLine& line : lines_) size.width = std::max(size.width, line.measured_width);
    if (style_.rounds_size_up) {
      size = {std::ceil(size.width - kSlack / 2), std::ceil(size.height - kSlack / 2)};
    }
    return {size, lines_.front().baseline, lines_.back().baseline, static_cast<int>(lines_.size())};
  }

 private:
  const ShapedText& shaped_;
  const ParagraphStyle& style_;
  Size limit_;
  std::vector<TextLine>& lines_;
  LineExtent last_;
};

}  // namespace

bool LineBreaker::may_start_line(const ShapedText& shaped, std::size_t glyph) {
  if (line_starts_.empty()) {
    line_starts_.assign(shaped.text.size(), 0);
    find_line_starts(shaped.text, line_starts_);
  }
  return shaped.starts_cluster(glyph) && line_starts_[shaped.glyphs[glyph].cluster] != 0;
}

std::size_t LineBreaker::fill(const ShapedText& shaped, float max_width, TextLine& line) {
  const std::size_t stop = line.passage->end;
  const std::size_t overflow = first_overflow(shaped, line, max_width);
  std::size_t next = overflow;
  for (; overflow < stop && next > line.begin; --next) {
    if (!may_start_line(shaped, next)) continue;
    line.end = next;
    line.mark = hyphen_before(shaped, next);
    if (!line.mark || width_of(shaped, line) <= max_width + kSlack) break;
  }
  if (next == line.begin && next < stop) {
    line.mark.reset();
    next = std::max(overflow, line.begin + 1);
    while (next < stop && (!shaped.starts_cluster(next) || shaped.is_space(next))) ++next;
  }
  line.end = next;
  line.wraps = next < stop;
  const float with_spaces = width_of(shaped, line);
  drop_last_spaces(shaped, line);
  line.width = width_of(shaped, line);
  line.measured_width =
      line.wraps ? line.width : std::max(line.width, std::min(with_spaces, max_width));
  return next;
}

TextMetrics LineBreaker::wrap(const ShapedText& shaped, Size limit, std::vector<TextLine>& lines) {
  LineStack stack(shaped, limit, lines);
  for (const Passage& passage : shaped.passages) {
    std::size_t next = passage.begin;
    do {
      const bool is_indented = passage.starts_paragraph && next == passage.begin;
      TextLine line{.passage = &passage,
                    .begin = next,
                    .indent = is_indented ? shaped.style.paragraph_indent : 0};
      next = fill(shaped, limit.width, line);
      if (!stack.add(line)) return stack.metrics();
    } while (next < passage.end);
  }
  return stack.metrics();
}

}  // namespace steadylight::assets
