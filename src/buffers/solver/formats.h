#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "steadylight/buffers/fault.h"
#include "steadylight/buffers/settings.h"

namespace steadylight::buffers {

using ColorSpaces = EnumSet<ColorSpace>;

/// The planes after the first. Each has half its rows.
enum class Chroma : std::uint8_t { None, OnePlane, TwoHalfStridePlanes };

struct FormatInfo {
  Format format;
  std::string_view name;
  std::uint32_t bytes_per_pixel;  ///< Of the first plane.
  std::uint32_t align;            ///< Divides strides and offsets.
  std::uint32_t step;             ///< Divides widths and heights.
  ColorSpaces color_spaces;
  Chroma chroma = Chroma::None;
};

struct NamedModifier {
  Modifier modifier;
  std::string_view name;
};

/// In order of preference.
std::span<const FormatInfo> known_formats();
/// Null for an unknown format.
const FormatInfo* find_format(Format format);
std::span<const NamedModifier> named_modifiers();

inline constexpr std::size_t kPairsWithLayout = 295;
/// By the formats' order, then by modifier value.
std::span<const FormatPair> pairs_with_layout();

struct Layout {
  std::uint64_t bytes = 0;    ///< Never wraps.
  std::vector<Plane> planes;  ///< Right only if `bytes` fits in 32 bits.
};

/// These take one of pairs_with_layout().
std::uint32_t modifier_stride_divisor(Modifier modifier);
Layout lay_out(FormatPair pair, std::uint64_t width, std::uint64_t height, std::uint64_t stride);

}  // namespace steadylight::buffers
