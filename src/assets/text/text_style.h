#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "assets/font/font_library.h"

// Lengths are design units.
namespace steadylight::assets {

struct FontFeature {
  FontTag tag{};
  std::uint32_t value = 1;

  bool operator==(const FontFeature&) const = default;
};

enum class TextCase : std::uint8_t { AsTyped, Upper, Lower, Title, SmallCaps, AllSmallCaps };
enum class TextDecoration : std::uint8_t { None, Underline, Strikethrough };
/// Left and Right do not depend on the direction of the text.
enum class TextAlign : std::uint8_t { Left, Centre, Right, Justify };

struct TextStyle {
  Font* font = nullptr;  ///< Required.
  float size = 16;
  /// From one baseline to the next. 0 is the font's own line height.
  float line_height = 0;
  /// Multiplies the font's own line height.
  float font_heights = 1;
  /// Added between characters. Other than 0, it turns optional ligatures off.
  float letter_spacing = 0;
  TextCase text_case = TextCase::AsTyped;
  TextDecoration decoration = TextDecoration::None;
  std::vector<FontFeature> features;

  bool operator==(const TextStyle&) const = default;
};

/// A style that holds from the end of the span before it.
struct TextSpan {
  /// A byte offset into the UTF-8 text. The last span always reaches the end of the text.
  std::size_t end = 0;
  TextStyle style;

  bool operator==(const TextSpan&) const = default;
};

/// What is cut off above the first line and below the last.
enum class LineTrim : std::uint8_t {
  None,       ///< Figma: half the leading stays on each side.
  Leading,    ///< DesignCompose: the text reaches from the ascent to the descent.
  CapHeight,  ///< Figma's "vertical trim": from the top of the capitals to the baseline.
};

struct ParagraphStyle {
  TextAlign align = TextAlign::Left;
  /// Further lines are dropped. 0 is no limit.
  int max_lines = 0;
  /// Whether the last line ends in an ellipsis when text is dropped.
  bool ellipsis = false;
  /// Extra room after a line feed. U+2028 breaks a line without it.
  float paragraph_spacing = 0;
  /// Of the first line, and of each line after a line feed.
  float paragraph_indent = 0;
  LineTrim trim = LineTrim::None;
  /// If not 0, the pixels per design unit at which advances (but not kerning), ascent, descent and
  /// line heights are whole pixels, as in DesignCompose.
  float pixel_grid = 0;
  /// Whether each character gets half of the letter spacing on either side, as in DesignCompose.
  bool centres_letter_spacing = false;
  /// Whether a font's own line height is rounded to whole design units, as in Figma.
  bool rounds_line_height = false;
  /// Whether the measured size is rounded up to whole design units.
  bool rounds_size_up = false;

  bool operator==(const ParagraphStyle&) const = default;
};

}  // namespace steadylight::assets
