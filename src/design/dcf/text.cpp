#include <algorithm>

#include "design/dcf/decode.h"

namespace steadylight::design::dcf {
namespace {

/// Where a message keeps its font: NodeStyle and TextStyle agree on fields 2 to 6 only.
struct FontFields {
  int letter_spacing;
  int decoration;
  int features;
};

void apply_font_number(const Message& source, const Bound<float>& standard, Bound<float>& target) {
  const Bound<float> value = decode_number_or_variable(source);
  if (value != standard && value != Bound<float>{}) target = value;
}

void apply_font(const Message& source, FontFields fields, TextStyle& style) {
  apply_font_number(source[2], TextStyle().size, style.size);
  if (source.has(3)) style.family = source.text(3);
  apply_font_number(source[4][1], TextStyle().weight, style.weight);
  if (source.integer(5) >= 2) style.italic = true;
  if (const float stretch = source[6].number(1); stretch > 0 && stretch != 1) {
    style.width = stretch * 100;
  }
  style.letter_spacing = source.number(fields.letter_spacing, style.letter_spacing);
  apply_enum(source.integer(fields.decoration), 1,
             std::array{Decoration::None, Decoration::Underline, Decoration::Strikethrough},
             style.decoration);
  if (source.has(fields.features)) style.features.clear();
  for (const Message& feature : source.all(fields.features)) {
    style.features.push_back({std::string(feature.text(1)), feature.integer(2) != 0});
  }
}

void apply_line_height(const Message& source, LineHeight& height) {
  if (source.has(1)) height = {LineHeight::Unit::Points, source.number(1)};
  if (source.number(2, 1) != 1) height = {LineHeight::Unit::FontSizes, source.number(2)};
}

}  // namespace

void apply_text_style(const Message& style, Node& node) {
  if (!node.text) return;
  Text& text = *node.text;
  // A text fills its layout box, even a rotated one, and is cut to it.
  node.layout.drawn_width = node.layout.drawn_height = std::nullopt;
  node.style.clips = true;
  Paints paints = decode_paints({style[45]}, node);
  if (paints.empty()) paints = decode_paints({style[1]}, node);
  if (!paints.empty()) node.style.fills = std::move(paints);
  apply_font(style, {.letter_spacing = 41, .decoration = 40, .features = 20}, text.style);
  apply_enum(style.integer(13), 1, std::array{TextAlign::Left, TextAlign::Centre, TextAlign::Right},
             text.align);
  apply_enum(style.integer(14), 1,
             std::array{VerticalAlign::Top, VerticalAlign::Centre, VerticalAlign::Bottom},
             text.vertical_align);
  if (style.integer(15) == 2) text.ellipsis = true;
  apply_line_height(style[18], text.line_height);
  if (style.has(19)) text.max_lines = std::max(0, style.integer(19));
}

void apply_text_content(const Message& data, Node& node) {
  if (!node.text || !(data.has(2) || data.has(3))) return;
  Text& text = *node.text;
  text.content.value = data[2].text(1);
  text.runs.clear();
  for (const Message& source : data[3].all(1)) {
    TextRun run{.length = source.text(1).size(), .fills = decode_paints({source[2][1]}, node)};
    apply_font(source[2], {.letter_spacing = 7, .decoration = 8, .features = 10}, run.style);
    text.content.value += source.text(1);
    text.runs.push_back(std::move(run));
  }
  // The line height follows the view's font size, whatever those of the runs are.
  if (!text.runs.empty() && text.line_height.unit == LineHeight::Unit::FontSizes) {
    text.line_height = {LineHeight::Unit::Points, text.line_height.value * text.style.size.value};
  }
}

}  // namespace steadylight::design::dcf
