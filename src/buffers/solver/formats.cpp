#include "buffers/solver/formats.h"

#include <algorithm>

#include "base/check.h"
#include "buffers/arithmetic.h"

namespace steadylight::buffers {
namespace {

constexpr ColorSpaces kRgb = {ColorSpace::Srgb, ColorSpace::Passthrough};
constexpr ColorSpaces kVideo = {ColorSpace::Rec709,     ColorSpace::Rec601PalFull,
                                ColorSpace::Rec601Pal,  ColorSpace::Rec601NtscFull,
                                ColorSpace::Rec601Ntsc, ColorSpace::Passthrough};
constexpr ColorSpaces kDeepVideo = kVideo | ColorSpaces{ColorSpace::Rec2020, ColorSpace::Rec2100};

constexpr FormatInfo kFormats[] = {
    {Format::Abgr8888, "ABGR8888", 4, 4, 1, kRgb},
    {Format::Argb8888, "ARGB8888", 4, 4, 1, kRgb},
    {Format::Xbgr8888, "XBGR8888", 4, 4, 1, kRgb},
    {Format::Xrgb8888, "XRGB8888", 4, 4, 1, kRgb},
    {Format::Abgr2101010, "ABGR2101010", 4, 4, 1, kRgb},
    {Format::Argb2101010, "ARGB2101010", 4, 4, 1, kRgb},
    {Format::Nv12, "NV12", 1, 2, 2, kVideo, Chroma::OnePlane},
    {Format::Yuv420, "YUV420", 1, 2, 2, kVideo, Chroma::TwoHalfStridePlanes},
    {Format::Yvu420, "YVU420", 1, 2, 2, kVideo, Chroma::TwoHalfStridePlanes},
    {Format::P010, "P010", 2, 4, 2, kDeepVideo, Chroma::OnePlane},
    {Format::Yuyv, "YUYV", 2, 2, 2, kVideo},
    {Format::Rgb888, "RGB888", 3, 1, 1, kRgb},
    {Format::Bgr888, "BGR888", 3, 1, 1, kRgb},
    {Format::Rgb565, "RGB565", 2, 2, 1, kRgb},
    {Format::Gr88, "GR88", 2, 2, 1, kRgb},
    {Format::Rgb332, "RGB332", 1, 1, 1, kRgb},
    {Format::R8, "R8", 1, 1, 1, kRgb | kVideo},
};

constexpr NamedModifier kModifiers[] = {
    {Modifier::Linear, "LINEAR"},
    {Modifier::I915XTiled, "I915_X_TILED"},
    {Modifier::I915YTiled, "I915_Y_TILED"},
    {Modifier::I915YfTiled, "I915_Yf_TILED"},
    {Modifier::I915YTiledCcs, "I915_Y_TILED_CCS"},
    {Modifier::I915YfTiledCcs, "I915_Yf_TILED_CCS"},
    {Modifier::Afbc16x16, "AFBC_16X16"},
    {Modifier::Afbc32x8, "AFBC_32X8"},
};

constexpr std::uint64_t kAfbcTiled = 0x100;
/// YTR, SPLIT, SPARSE, TILED and BCH.
constexpr std::uint64_t kAfbcFlags = 0x10 | 0x20 | 0x40 | kAfbcTiled | 0x800;

struct Tile {
  std::uint32_t bytes = 1;
  std::uint32_t rows = 1;
};
constexpr Tile kXTile{512, 8};
constexpr Tile kYTile{128, 32};

Modifier without_afbc_flags(Modifier modifier) {
  return Modifier{static_cast<std::uint64_t>(modifier) & ~kAfbcFlags};
}

bool is_afbc(Modifier modifier) {
  const Modifier plain = without_afbc_flags(modifier);
  return plain == Modifier::Afbc16x16 || plain == Modifier::Afbc32x8;
}

bool has_tiled_header(Modifier afbc) {
  return (static_cast<std::uint64_t>(afbc) & kAfbcTiled) != 0;
}

/// What strides and row counts are rounded up to.
Tile tile_of(Modifier modifier) {
  if (modifier == Modifier::Linear) return {};
  if (!is_afbc(modifier)) return modifier == Modifier::I915XTiled ? kXTile : kYTile;
  const std::uint32_t blocks = has_tiled_header(modifier) ? 8 : 1;
  const bool square = without_afbc_flags(modifier) == Modifier::Afbc16x16;
  return {4 * blocks * (square ? 16 : 32), blocks * (square ? 16 : 8)};
}

std::vector<Modifier> modifiers_with_layout(Format format) {
  if (format == Format::Nv12) return {Modifier::Linear, Modifier::I915XTiled, Modifier::I915YTiled};
  if (!find_format(format)->name.ends_with("8888")) return {Modifier::Linear};
  std::vector<Modifier> modifiers;
  for (const NamedModifier& named : kModifiers) {
    const std::uint64_t allowed = is_afbc(named.modifier) ? kAfbcFlags : 0;
    std::uint64_t flags = 0;
    do {
      modifiers.push_back(Modifier{static_cast<std::uint64_t>(named.modifier) | flags});
      flags = (flags - allowed) & allowed;  // The next subset.
    } while (flags != 0);
  }
  std::ranges::sort(modifiers);
  return modifiers;
}

std::uint64_t afbc_bytes(Modifier modifier, std::uint64_t width, std::uint64_t height) {
  constexpr std::uint64_t kBytesPerHeaderByte = 4 * 256 / 16;  // A block's header has 16 bytes.
  const Tile tile = tile_of(modifier);
  const std::uint64_t body =
      capped_product(round_up(4 * width, tile.bytes), round_up(height, tile.rows));
  return body + round_up(body / kBytesPerHeaderByte, has_tiled_header(modifier) ? 4096 : 1024);
}

}  // namespace

std::span<const FormatInfo> known_formats() {
  return kFormats;
}

const FormatInfo* find_format(Format format) {
  const FormatInfo* found = std::ranges::find(kFormats, format, &FormatInfo::format);
  return found == std::end(kFormats) ? nullptr : found;
}

std::span<const NamedModifier> named_modifiers() {
  return kModifiers;
}

std::span<const FormatPair> pairs_with_layout() {
  static const std::vector<FormatPair> pairs = [] {
    std::vector<FormatPair> all;
    for (const FormatInfo& info : kFormats)
      for (const Modifier modifier : modifiers_with_layout(info.format))
        all.push_back({info.format, modifier});
    SL_CHECK(all.size() == kPairsWithLayout);
    return all;
  }();
  return pairs;
}

std::uint32_t modifier_stride_divisor(Modifier modifier) {
  return tile_of(modifier).bytes;
}

Layout lay_out(FormatPair pair, std::uint64_t width, std::uint64_t height, std::uint64_t stride) {
  if (is_afbc(pair.modifier))
    return {afbc_bytes(pair.modifier, width, height), {{0, static_cast<std::uint32_t>(stride)}}};
  const Tile tile = tile_of(pair.modifier);
  Layout layout;
  const auto add_plane = [&](std::uint64_t row_bytes, std::uint64_t rows) {
    layout.planes.push_back(
        {static_cast<std::uint32_t>(layout.bytes), static_cast<std::uint32_t>(row_bytes)});
    layout.bytes += capped_product(row_bytes, round_up(rows, tile.rows));
  };
  add_plane(stride, height);
  const Chroma chroma = find_format(pair.format)->chroma;
  if (chroma == Chroma::OnePlane) add_plane(stride, height / 2);
  if (chroma == Chroma::TwoHalfStridePlanes) {
    add_plane(stride / 2, height / 2);
    add_plane(stride / 2, height / 2);
  }
  // One tile of compression state covers 32 x 16 tiles of the image.
  if (pair.modifier == Modifier::I915YTiledCcs || pair.modifier == Modifier::I915YfTiledCcs)
    add_plane(divide_up(stride, 32 * tile.bytes) * tile.bytes,
              divide_up(height, 16 * tile.rows) * tile.rows);
  return layout;
}

}  // namespace steadylight::buffers
