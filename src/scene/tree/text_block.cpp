#include "scene/tree/text_block.h"

#include <cmath>

#include "scene/tree/live_tree.h"

namespace steadylight::scene {
namespace {

/// A box that was sized to its text may come back from layout this much narrower.
constexpr float kWrapSlack = 0.01F;

assets::FontTag font_tag(std::string_view letters) {
  assets::FontTag tag{' ', ' ', ' ', ' '};
  letters.copy(tag.data(), tag.size());
  return tag;
}

// The design's enumerations for text run in the order of the paragraph's.
assets::TextStyle paragraph_text_style(design::LineHeight height, const design::TextStyle& style,
                                       assets::Font* font, float size) {
  assets::TextStyle converted{.font = font,
                              .size = size,
                              .letter_spacing = style.letter_spacing,
                              .text_case = static_cast<assets::TextCase>(style.letter_case),
                              .decoration = static_cast<assets::TextDecoration>(style.decoration)};
  using Unit = design::LineHeight::Unit;
  if (height.unit == Unit::FontHeights) {
    converted.font_heights = height.value > 0 ? height.value : 1;
  } else {
    converted.line_height = height.value * (height.unit == Unit::FontSizes ? size : 1);
  }
  for (const design::FontFeature& feature : style.features) {
    converted.features.push_back({font_tag(feature.tag), feature.enabled ? 1U : 0U});
  }
  return converted;
}

float share_above(design::VerticalAlign align) {
  if (align == design::VerticalAlign::Top) return 0;
  return align == design::VerticalAlign::Centre ? 0.5F : 1;
}

}  // namespace

assets::FontQuery font_query(const design::TextStyle& style, float weight) {
  assets::FontQuery query{
      .family = style.family, .weight = weight, .italic = style.italic, .width = style.width};
  for (const design::FontAxis& axis : style.axes)
    query.axes.push_back({font_tag(axis.tag), axis.value});
  return query;
}

bool TextBlock::update(LiveTree& tree, LiveNode& node) {
  const design::Text& text = *node.source->text;
  const std::string* given = node.setting(&NodeSettings::text);
  // Figma lets a number stand for a text.
  const std::string& variable = text.content.variable;
  const float* number =
      given || variable.empty() ? nullptr : std::get_if<float>(tree.find_variable(node, variable));
  const std::string digits = number ? fmt::format("{}", *number) : std::string();
  if (number) given = &digits;
  const std::string& content = given ? *given : tree.resolve(node, text.content);
  as_designed_ = (!given || number) && content == text.content.value;
  has_runs_ = as_designed_ && !text.runs.empty();
  const float pixel_grid = tree.document().habits().rounds_glyph_advances ? tree.output_scale() : 0;

  const std::size_t count = has_runs_ ? text.runs.size() : 1;
  bool restyled =
      std::exchange(text_, &text) != &text || pixel_grid_ != pixel_grid || faces_.size() != count;
  faces_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const design::TextStyle& style = style_of(i);
    const Face face{
        node.restyled(&StyleOverrides::font_size).value_or(tree.resolve(node, style.size)),
        node.restyled(&StyleOverrides::font_weight).value_or(tree.resolve(node, style.weight))};
    restyled |= std::exchange(faces_[i], face) != face;
    as_designed_ &= face == Face{style.size.value, style.weight.value};
  }
  pixel_grid_ = pixel_grid;
  if (!restyled && content == content_) return false;
  content_ = content;
  styled_ &= !restyled;
  shaped_ = false;
  placed_in_.reset();
  return true;
}

bool TextBlock::set_styles(LiveTree& tree, LiveNode& node) {
  std::vector<assets::TextSpan> spans;
  std::size_t end = 0;
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    const design::TextStyle& style = style_of(i);
    const auto font = tree.resources.fonts->find(font_query(style, faces_[i].weight));
    if (!font) {
      tree.report(node, ProblemKind::MissingFont, font.error().message);
      return false;
    }
    end += has_runs_ ? text_->runs[i].length : content_.size();
    const design::LineHeight height =
        has_runs_ ? text_->runs[i].line_height.value_or(text_->line_height) : text_->line_height;
    spans.push_back({end, paragraph_text_style(height, style, *font, faces_[i].size)});
  }
  const design::Habits& habits = tree.document().habits();
  using assets::LineTrim;
  const LineTrim usual_trim = habits.trims_line_height ? LineTrim::Leading : LineTrim::None;
  paragraph_.set(content_, spans,
                 {.align = static_cast<assets::TextAlign>(text_->align),
                  .max_lines = text_->max_lines,
                  .ellipsis = text_->ellipsis,
                  .paragraph_spacing = text_->paragraph_spacing,
                  .paragraph_indent = text_->paragraph_indent,
                  .trim = text_->trims_to_capitals ? LineTrim::CapHeight : usual_trim,
                  .pixel_grid = pixel_grid_,
                  .centres_letter_spacing = habits.centres_letter_spacing,
                  .rounds_line_height = !habits.trims_line_height});
  return true;
}

bool TextBlock::shape(LiveTree& tree, LiveNode& node) {
  if (std::exchange(shaped_, true)) return has_fonts_;
  if (!std::exchange(styled_, true)) {
    has_fonts_ = set_styles(tree, node);
  } else if (has_fonts_) {
    paragraph_.set_text(content_);
  }
  if (const char32_t missing = has_fonts_ ? paragraph_.missing_character() : 0) {
    tree.report(node, ProblemKind::Undrawable,
                fmt::format("no font has the character U+{:04X}", static_cast<unsigned>(missing)));
  }
  return has_fonts_;
}

flex::Content TextBlock::measure(LiveTree& tree, LiveNode& node, float max_width) {
  constexpr float kUsualBaseline = 0.8F;
  const Size designed = node.source->size;
  const bool keeps_lines =
      !text_->wraps || std::isinf(max_width) || std::abs(max_width - designed.width) < 0.5F;
  const bool keeps_size = text_->has_designed_size && as_designed_ && keeps_lines &&
                          !tree.document().habits().measures_designed_text;
  const flex::Content stored{designed, designed.height * kUsualBaseline};
  const bool needs_baseline = node.parent->source->layout.align_items == design::Align::Baseline;
  if (keeps_size && !needs_baseline) return stored;
  if (!shape(tree, node)) return stored;
  const assets::TextMetrics metrics = paragraph_.measure(
      {text_->wraps ? max_width + kWrapSlack : assets::kUnlimited, assets::kUnlimited});
  // Both tools round the box up, and align the lines in it by their true size.
  const Size size{std::ceil(metrics.size.width - kWrapSlack / 2),
                  text_->trims_to_capitals ? std::round(metrics.size.height)
                                           : std::ceil(metrics.size.height - kWrapSlack / 2)};
  return {keeps_size ? designed : size, metrics.first_baseline};
}

std::span<assets::PlacedSpan> TextBlock::place(LiveTree& tree, LiveNode& node, Size box) {
  if (!shape(tree, node)) return {};
  if (std::exchange(placed_in_, box) == box) return placed_;
  const bool is_limited = text_->wraps || text_->ellipsis;
  const Size limit{is_limited ? box.width + kWrapSlack : assets::kUnlimited, box.height + 0.5F};
  const assets::TextMetrics metrics = paragraph_.place(limit, box.width, placed_);

  const design::Habits& habits = tree.document().habits();
  const float spare = box.height - metrics.size.height;
  float shift = (habits.trims_line_height ? std::max(spare, 0.0F) : spare) *
                share_above(text_->vertical_align);
  if (pixel_grid_ > 0) shift = std::round(shift * pixel_grid_) / pixel_grid_;
  extent_ = Rect::of(metrics.size, {0, shift});
  for (assets::PlacedSpan& span : placed_) {
    for (Glyph& glyph : span.glyphs.glyphs) glyph.position.y += shift;
    for (Rect& line : span.decorations) line = Rect::of(line.size(), {line.left, line.top + shift});
  }
  return placed_;
}

}  // namespace steadylight::scene
