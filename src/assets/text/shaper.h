#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "assets/font/font.h"
#include "assets/text/text_style.h"

namespace steadylight::assets {

/// Lengths are em units, y down.
struct FontGlyph {
  const SharedPath* outline;
  /// The first unit of the text that it stands for. The glyphs of one cluster are never parted.
  std::uint32_t cluster;
  float advance;
  /// The part of `advance` that shaping added to the glyph's own.
  float kerning;
  float x_offset;
  float y_offset;
};

/// A stretch of text in one font, script and direction.
struct ShapeRequest {
  /// All of it, since letters join across the ends of the stretch.
  std::u16string_view text;
  std::size_t begin = 0;
  std::size_t end = 0;
  Font* font = nullptr;
  hb_script_t script = HB_SCRIPT_COMMON;
  bool right_to_left = false;
  std::span<const FontFeature> features;
};

/// The glyphs in reading order, valid until this thread's next call.
std::span<const FontGlyph> shape(const ShapeRequest& request);

}  // namespace steadylight::assets
