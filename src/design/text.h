#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "design/paint.h"
#include "geometry/shape.h"

namespace steadylight::design {

enum class Decoration : std::uint8_t { None, Underline, Strikethrough };
enum class LetterCase : std::uint8_t { AsTyped, Upper, Lower, Title };

struct FontFeature {
  std::string tag;  ///< OpenType's, such as "tnum".
  bool enabled = true;

  bool operator==(const FontFeature&) const = default;
};

/// A setting of a variable font, other than its weight and width.
struct FontAxis {
  std::string tag;  ///< OpenType's, such as "opsz".
  float value = 0;

  bool operator==(const FontAxis&) const = default;
};

struct TextStyle {
  /// Empty asks for the fallback font.
  std::string family;
  Bound<float> size{18};
  Bound<float> weight{400};
  bool italic = false;
  float letter_spacing = 0;  ///< In design units.
  Decoration decoration = Decoration::None;
  LetterCase letter_case = LetterCase::AsTyped;
  std::vector<FontFeature> features;
  float width = 100;  ///< In percent of the normal one.
  std::vector<FontAxis> axes;

  bool operator==(const TextStyle&) const = default;
};

/// Sets the weight, width and slant that a name such as "Condensed Semi Bold Italic" stands for.
void apply_style_name(std::string_view name, TextStyle& style);

/// The distance between baselines.
struct LineHeight {
  enum class Unit : std::uint8_t { FontHeights, FontSizes, Points };

  Unit unit = Unit::FontHeights;
  float value = 1;

  bool operator==(const LineHeight&) const = default;
};

struct TextRun {
  std::size_t length = 0;  ///< In bytes.
  TextStyle style;
  /// Replace the node's fills.
  std::optional<Paints> fills;
  /// Replaces the text's.
  std::optional<LineHeight> line_height;

  bool operator==(const TextRun&) const = default;
};

/// Glyphs or decorations as Figma placed them, in the node's space at Node::size.
struct TextOutline {
  Shape shape;
  /// Replace the node's fills.
  std::optional<Paints> fills;
};

enum class TextAlign : std::uint8_t { Left, Centre, Right, Justified };
enum class VerticalAlign : std::uint8_t { Top, Centre, Bottom };

struct Text {
  /// UTF-8. Lines end at "\n" and at U+2028.
  Bound<std::string> content;
  TextStyle style;
  /// None, or they cover the designed content. Other content takes `style` throughout.
  std::vector<TextRun> runs;
  LineHeight line_height;
  float paragraph_spacing = 0;
  float paragraph_indent = 0;
  /// Its box reaches from the top of the first line's capitals to the last baseline.
  bool trims_to_capitals = false;
  TextAlign align = TextAlign::Left;
  VerticalAlign vertical_align = VerticalAlign::Top;
  /// Whether lines break at the width that layout gives.
  bool wraps = true;
  int max_lines = 0;  ///< 0 is no limit.
  bool ellipsis = false;
  /// False after a variant swap that left Node::size behind: the content must be measured.
  bool has_designed_size = true;
  /// If set, the designed content at the designed size needs no font.
  std::shared_ptr<const std::vector<TextOutline>> outlines;

  bool operator==(const Text&) const = default;
};

}  // namespace steadylight::design
