#include <array>
#include <map>

#include "design/fig/translate.h"
#include "design/reading.h"

namespace steadylight::design::fig {
namespace {

Value font_features(const Pile& node) {
  Value flags = Value::object();
  const auto set = [&](std::string_view tag, bool on) { flags.add(tag, Value::of_flag(on)); };
  for (const Value& tag : node["toggledOnOTFeatures"].items) set(tag.text, true);
  for (const Value& tag : node["toggledOffOTFeatures"].items) set(tag.text, false);
  if (!node["fontVariantCommonLigatures"].flag(true)) set("liga", false);
  if (!node["fontVariantContextualLigatures"].flag(true)) set("calt", false);
  if (node["fontVariantDiscretionaryLigatures"].flag()) set("dlig", true);
  if (node["fontVariantHistoricalLigatures"].flag()) set("hlig", true);
  if (node["fontVariantOrdinal"].flag()) set("ordn", true);
  const std::string_view capitals = node["fontVariantCaps"].text;
  if (capitals == "ALL_SMALL") set("c2sc", true);
  if (capitals == "ALL_PETITE") set("c2pc", true);
  if (node["fontVariantSlashedZero"].flag()) set("zero", true);
  for (const std::string_view field :
       {"fontVariantNumericSpacing", "fontVariantNumericFigure", "fontVariantNumericFraction",
        "fontVariantPosition", "fontVariantCaps"}) {
    const auto tag = node[field].choose<std::string_view>({{"TABULAR", "tnum"},
                                                           {"PROPORTIONAL", "pnum"},
                                                           {"LINING", "lnum"},
                                                           {"OLDSTYLE", "onum"},
                                                           {"DIAGONAL", "frac"},
                                                           {"STACKED", "afrc"},
                                                           {"SMALL", "smcp"},
                                                           {"ALL_SMALL", "smcp"},
                                                           {"PETITE", "pcap"},
                                                           {"ALL_PETITE", "pcap"},
                                                           {"UNICASE", "unic"},
                                                           {"TITLING", "titl"},
                                                           {"SUB", "subs"},
                                                           {"SUPER", "sups"}},
                                                          "");
    if (!tag.empty()) set(tag, true);
  }
  return flags;
}

void add_line_height(const Value& height, Value& style) {
  const std::string_view units = height["units"].text;
  if (units == "PIXELS") {
    style.add("lineHeightPx", height["value"]);
  } else if (units == "RAW") {
    style.add("lineHeightUnit", Value::of_text("FONT_SIZE_%"))
        .add("lineHeightPercentFontSize", Value::of_number(height["value"].number() * 100));
  } else {
    style.add("lineHeightPercent", height["value"]);
  }
}

/// The textData that holds the characters. One above it may hold only their layout.
const Value& content_of(const Pile& node) {
  for (const Value* part : node.parts) {
    if (const Value& data = (*part)["textData"]; data["characters"]) return data;
  }
  return figma::kNull;
}

/// Null if all that there is belongs to other characters.
const Value& layout_of(const Pile& node) {
  const std::string_view characters = content_of(node)["characters"].text;
  for (const Value* part : node.parts) {
    const Value& data = (*part)["textData"];
    if (data["characters"] && data["characters"].text != characters) break;
    if (const Value& derived = (*part)["derivedTextData"]; derived["glyphs"]) return derived;
    if (data["glyphs"]) return data;
  }
  return figma::kNull;
}

}  // namespace

Value Translator::font_axes(const Pile& node) const {
  Value axes = Value::object();
  for (const Value& variation : node["fontVariations"].items) {
    const double number = variation["axisTag"].scalar;
    const auto tag = number >= 0 && number <= UINT32_MAX ? static_cast<std::uint32_t>(number) : 0;
    std::string letters;
    for (const int shift : {24, 16, 8, 0}) letters += static_cast<char>(tag >> shift);
    axes.add(texts.keep(std::move(letters)).text, variation["value"]);
  }
  return axes;
}

Value Translator::type_style(const Pile& node) const {
  const float size = node["fontSize"].number(12);
  const Value& spacing = node["letterSpacing"];
  const float spacing_unit = spacing["units"].text == "PERCENT" ? size / 100 : 1;
  Value style =
      Value::object()
          .add("fontFamily", node["fontName"]["family"])
          .add("fontSize", Value::of_number(size))
          .add("fontStyle", node["fontName"]["style"])
          .add("fontVariations", font_axes(node))
          .add("letterSpacing", Value::of_number(spacing["value"].number() * spacing_unit))
          .add("opentypeFlags", font_features(node));
  for (const std::string_view name :
       {"textAlignHorizontal", "textAlignVertical", "textAutoResize", "textCase", "textDecoration",
        "textTruncation", "maxLines", "paragraphSpacing", "paragraphIndent", "leadingTrim"}) {
    style.add(name, node[name]);
  }
  add_line_height(node["lineHeight"], style);
  return style;
}

void Translator::add_text(const Pile& node, Value& layer) const {
  const Value& content = content_of(node);
  Value run_styles = Value::object();
  for (const Value& entry : content["styleOverrideTable"].items) {
    Pile run = node;
    run.parts.insert(run.parts.begin(), &entry);
    run_styles.add(number_as_key(entry["styleID"]).text,
                   type_style(run)
                       .add("fills", paints(entry["fillPaints"]))
                       .add("boundVariables", bound_variables({{&entry}})));
  }
  Value line_types = Value::array();
  for (const Value& line : content["lines"].items) {
    if (line["lineType"].text.ends_with("_LIST")) line_types.items.push_back(line["lineType"]);
  }
  layer.add("characters", content["characters"])
      .add("lineTypes", std::move(line_types))
      .add("style", type_style(node))
      .add("characterStyleOverrides", content["characterStyleIDs"])
      .add("styleOverrideTable", std::move(run_styles));
}

void Translator::add_outlines(const Pile& source, Node& node) const {
  if (!node.text) return;
  const Value& layout = layout_of(source);
  if (!layout) return;
  const Value& content = content_of(source);
  std::map<float, std::optional<Paints>> fills;
  for (const Value& entry : content["styleOverrideTable"].items) {
    if (const Value own = paints(entry["fillPaints"])) {
      fills[entry["styleID"].number()] = figma::read_paints(own, node);
    }
  }

  auto outlines = std::make_shared<std::vector<TextOutline>>();
  const float cut = layout["truncationStartIndex"].number(-1);
  std::optional<std::pair<float, float>> run_key;
  for (const Value& glyph : layout["glyphs"].items) {
    const float character = glyph["firstCharacter"].number(-1);
    if (cut >= 0 && character >= cut) continue;
    if (glyph["rotation"].number() != 0) note_undrawn(node, "turned glyphs");
    if (!glyph["emojiCodePoints"].items.empty()) note_undrawn(node, "an emoji");
    const Value& by_character = content["characterStyleIDs"].at(static_cast<int>(character));
    const std::pair key(glyph["styleID"].number(by_character.number()), glyph["fontSize"].number());
    if (key != std::exchange(run_key, key)) {
      outlines->push_back({GlyphRun{key.second}, fills[key.first]});
    }
    std::get<GlyphRun>(outlines->back().shape)
        .glyphs.push_back(
            {canvas.glyph(glyph["commandsBlob"]), figma::read_point(glyph["position"])});
  }
  for (const Value& decoration : layout["decorations"].items) {
    for (const Value& rect : decoration["rects"].items) {
      outlines->push_back(
          {Rect::of({rect["w"].number(), rect["h"].number()}, figma::read_point(rect)),
           fills[decoration["styleID"].number()]});
    }
  }
  node.text->outlines = std::move(outlines);
}

}  // namespace steadylight::design::fig
