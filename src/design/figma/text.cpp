#include <algorithm>
#include <cctype>
#include <set>

#include "design/figma/layer.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

void set_feature(TextStyle& style, std::string tag, bool enabled) {
  for (char& letter : tag) letter = static_cast<char>(std::tolower(letter & 0x7F));
  std::erase_if(style.features, [&](const FontFeature& known) { return known.tag == tag; });
  style.features.push_back({std::move(tag), enabled});
}

void apply_bound_number(const Value& number, const Value& variable, Bound<float>& target) {
  if (number.number(target.value) != target.value) target = {number.number()};
  if (variable) target.variable = bound_id(variable);
}

void apply_axes(const Value& variations, TextStyle& style) {
  constexpr std::size_t kMaxAxes = 64;
  if (variations.items.size() > kMaxAxes) reject("a font has over {} axes", kMaxAxes);
  if (variations) style.axes.clear();
  for (const Value& axis : variations.items) {
    if (axis.key == "wght") {
      style.weight.value = axis.number(style.weight.value);
    } else if (axis.key == "wdth") {
      style.width = axis.number(style.width);
    } else {
      style.axes.push_back({std::string(axis.key), axis.number()});
    }
  }
}

/// Changes only what `source` names, as the style of a run does.
void apply_type_style(const Value& source, TextStyle& style) {
  if (const Value& family = source["fontFamily"]) {
    style.family = family.text;
    style.italic = false;
  }
  const Bound<float> weight = style.weight;
  if (const Value& name = source["fontStyle"]) apply_style_name(name.text, style);
  style.italic = source["italic"].flag(style.italic);
  apply_bound_number(source["fontSize"], source["boundVariables"]["fontSize"], style.size);
  style.weight.value = source["fontWeight"].number(style.weight.value);
  apply_axes(source["fontVariations"], style);
  apply_bound_number(Value::of_number(std::exchange(style.weight, weight).value),
                     source["boundVariables"]["fontWeight"], style.weight);
  style.letter_spacing = source["letterSpacing"].number(style.letter_spacing);
  style.decoration =
      source["textDecoration"].choose<Decoration>({{"NONE", Decoration::None},
                                                   {"UNDERLINE", Decoration::Underline},
                                                   {"STRIKETHROUGH", Decoration::Strikethrough}},
                                                  style.decoration);
  const Value& letter_case = source["textCase"];
  style.letter_case = letter_case.choose<LetterCase>({{"ORIGINAL", LetterCase::AsTyped},
                                                      {"UPPER", LetterCase::Upper},
                                                      {"LOWER", LetterCase::Lower},
                                                      {"TITLE", LetterCase::Title}},
                                                     style.letter_case);
  if (letter_case.text.starts_with("SMALL_CAPS")) set_feature(style, "smcp", true);
  if (letter_case.text == "SMALL_CAPS_FORCED") set_feature(style, "c2sc", true);
  constexpr std::size_t kMaxFeatures = 256;
  for (const Value& flag : source["opentypeFlags"].items) {
    if (style.features.size() == kMaxFeatures) reject("a text has over {} features", kMaxFeatures);
    set_feature(style, std::string(flag.key), flag.scalar != 0);
  }
}

std::optional<LineHeight> read_line_height(const Value& style) {
  using Unit = LineHeight::Unit;
  const std::string_view unit = style["lineHeightUnit"].text;
  if (unit == "FONT_SIZE_%" && style["lineHeightPercentFontSize"]) {
    return LineHeight{Unit::FontSizes, style["lineHeightPercentFontSize"].number() / 100};
  }
  if (unit != "INTRINSIC_%" && style["lineHeightPx"]) {
    return LineHeight{Unit::Points, style["lineHeightPx"].number()};
  }
  if (unit.empty() && !style["lineHeightPercent"]) return std::nullopt;
  return LineHeight{Unit::FontHeights, style["lineHeightPercent"].number(100) / 100};
}

/// The variable of the text's own style. A REST layer lists those of all its runs together.
const Value& common_variable(const Value& layer, std::string_view name,
                             std::string_view value_name) {
  const Value& listed = layer["boundVariables"][name];
  if (listed.kind != Value::Kind::Array) return listed;
  const Value& style = layer["style"];
  if (const Value& named = style["boundVariables"][name]) return named;
  const Value& common = style[value_name];
  std::set<std::string> of_other_values;
  for (const Value& run : layer["styleOverrideTable"].items) {
    const Value& value = run[value_name];
    if (value && (value.scalar != common.scalar || value.text != common.text)) {
      of_other_values.insert(bound_id(run["boundVariables"][name]));
    }
  }
  for (const Value& alias : listed.items) {
    if (!of_other_values.contains(bound_id(alias))) return alias;
  }
  return kNull;
}

/// `run` is null for the text's own style. A run follows the text's variable for what it does not
/// change.
void bind_type_style(const Value& layer, const Value& run, std::size_t index, Node& node) {
  const Value& style = layer["style"];
  if (!layer["boundVariables"] && !style["boundVariables"] && !run["boundVariables"]) return;
  const auto bind_field = [&](Field field, std::string_view name, std::string_view value_name) {
    const Value& common = style[value_name];
    const Value& value = run[value_name] ? run[value_name] : common;
    const Value* variable = &run["boundVariables"][name];
    if (value.scalar == common.scalar && value.text == common.text) {
      if (!*variable) variable = &style["boundVariables"][name];
      if (!*variable) variable = &common_variable(layer, name, value_name);
    }
    const bool is_name = field <= Field::FontStyle;
    bind(*variable,
         {field, index, {}, is_name ? VariableValue(std::string(value.text)) : value.number()},
         node);
  };
  bind_field(Field::FontFamily, "fontFamily", "fontFamily");
  bind_field(Field::FontStyle, "fontStyle", "fontStyle");
  bind_field(Field::LetterSpacing, "letterSpacing", "letterSpacing");
  bind_field(Field::LineHeight, "lineHeight", "lineHeightPx");
  if (index > 0) return;
  bind_field(Field::ParagraphSpacing, "paragraphSpacing", "paragraphSpacing");
  bind_field(Field::ParagraphIndent, "paragraphIndent", "paragraphIndent");
}

/// Each character has the key of its style, but trailing zeros are left out.
void read_runs(const Value& layer, Node& node) {
  const Value& keys = layer["characterStyleOverrides"];
  const auto is_styled = [](const Value& key) { return key.scalar != 0; };
  if (std::none_of(keys.items.begin(), keys.items.end(), is_styled)) return;
  Text& text = *node.text;
  std::size_t character = 0;
  double current = 0;
  for (const char byte : text.content.value) {
    const bool starts_character = (byte & 0xC0) != 0x80;
    const double key = starts_character ? keys.at(character++).scalar : current;
    if (text.runs.empty() || key != current) {
      const Value& source = layer["styleOverrideTable"][fmt::format("{}", key)];
      TextRun run{.style = text.style, .line_height = read_line_height(source)};
      apply_type_style(source, run.style);
      if (source["fills"]) run.fills = read_paints(source["fills"], node);
      text.runs.push_back(std::move(run));
      bind_type_style(layer, source, text.runs.size(), node);
      current = key;
    }
    ++text.runs.back().length;
  }
}

/// Newer responses hold the glyphs' outlines, but not which run each belongs to.
void read_outlines(const Value& layer, Text& text) {
  const auto has_fills = [](const TextRun& run) { return run.fills.has_value(); };
  const std::vector<Value>& paths = layer["fillGeometry"].items;
  if (paths.empty() || std::any_of(text.runs.begin(), text.runs.end(), has_fills)) return;
  auto outlines = std::make_shared<std::vector<TextOutline>>();
  for (const Value& path : paths) outlines->push_back({read_path(path)});
  text.outlines = std::move(outlines);
}

void note_lists(const Value& layer, Node& node) {
  for (const Value& line : layer["lineTypes"].items) {
    if (line.text == "NONE") continue;
    note_undrawn(node, "the bullets and indents of a list (except in stored outlines)");
  }
}

}  // namespace

void read_text(const Value& layer, Node& node) {
  const Value& style = layer["style"];
  const Value& bound = layer["boundVariables"];
  Text& text = node.text.emplace();
  text.content = {std::string(layer["characters"].text), bound_id(bound["characters"])};
  apply_type_style(style, text.style);
  apply_bound_number(kNull, common_variable(layer, "fontSize", "fontSize"), text.style.size);
  apply_bound_number(kNull, common_variable(layer, "fontWeight", "fontWeight"), text.style.weight);
  bind_type_style(layer, kNull, 0, node);
  text.line_height = read_line_height(style).value_or(LineHeight());
  text.paragraph_indent = style["paragraphIndent"].number();
  text.trims_to_capitals = style["leadingTrim"].text == "CAP_HEIGHT";
  text.paragraph_spacing = style["paragraphSpacing"].number();
  text.align = style["textAlignHorizontal"].choose<TextAlign>({{"CENTER", TextAlign::Centre},
                                                               {"RIGHT", TextAlign::Right},
                                                               {"JUSTIFIED", TextAlign::Justified}},
                                                              TextAlign::Left);
  text.vertical_align = style["textAlignVertical"].choose<VerticalAlign>(
      {{"CENTER", VerticalAlign::Centre}, {"BOTTOM", VerticalAlign::Bottom}}, VerticalAlign::Top);
  const std::string_view resize = style["textAutoResize"].text;
  text.wraps = resize != "WIDTH_AND_HEIGHT";
  text.ellipsis = resize == "TRUNCATE" || style["textTruncation"].text == "ENDING";
  if (text.ellipsis) text.max_lines = std::max(0, static_cast<int>(style["maxLines"].number()));
  read_runs(layer, node);
  read_outlines(layer, text);
  note_lists(layer, node);
}

}  // namespace steadylight::design::figma
