#include "assets/text/paragraph.h"

#include <cmath>

#include "assets/text/line_breaker.h"
#include "assets/text/line_placer.h"
#include "base/check.h"

namespace steadylight::assets {
namespace {

thread_local std::vector<TextLine> wrapped_lines;

}  // namespace

struct Paragraph::State {
  ShapedText shaped;
  LineBreaker breaker;
};

Paragraph::Paragraph() = default;
Paragraph::Paragraph(Paragraph&& other) noexcept = default;
Paragraph& Paragraph::operator=(Paragraph&& other) noexcept = default;
Paragraph::~Paragraph() = default;

void Paragraph::set(std::string_view text, std::span<const TextSpan> spans,
                    const ParagraphStyle& style) {
  SL_CHECK(!spans.empty());
  for (const TextSpan& span : spans) SL_CHECK(span.style.font != nullptr);
  if (!state_) state_ = std::make_unique<State>();
  state_->shaped.spans.assign(spans.begin(), spans.end());
  state_->shaped.style = style;
  set_text(text);
}

void Paragraph::set_text(std::string_view text) {
  SL_CHECK(state_);
  state_->shaped.set_text(text.substr(0, kMaxTextBytes));
  state_->breaker.forget_text();
}

TextMetrics Paragraph::measure(Size limit) {
  SL_CHECK(state_);
  return state_->breaker.wrap(state_->shaped, limit, wrapped_lines);
}

TextMetrics Paragraph::place(Size limit, float box_width, std::vector<PlacedSpan>& out) {
  const TextMetrics metrics = measure(limit);
  const ShapedText& shaped = state_->shaped;
  out.resize(shaped.spans.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i].glyphs.font_size = shaped.spans[i].style.size;
    out[i].glyphs.glyphs.clear();
    out[i].decorations.clear();
  }
  if (!std::isfinite(box_width)) box_width = metrics.size.width;
  for (const TextLine& line : wrapped_lines) place_line(shaped, line, box_width, out);
  return metrics;
}

char32_t Paragraph::missing_character() const {
  return state_ ? state_->shaped.missing_character : 0;
}

}  // namespace steadylight::assets
