#include <zstd.h>

#include <array>
#include <memory>

#include "assets/image/block_formats.h"
#include "assets/image/byte_order.h"
#include "assets/image/codecs.h"
#include "assets/image/compressed_image.h"

// Reads the largest level of a 2D texture. Its values count as sRGB, whatever its format says.
namespace steadylight::assets {
namespace {

/// The places of the header's fields.
enum KtxField : std::uint8_t {
  FormatField = 12,
  WidthField = 20,
  HeightField = 24,
  DepthField = 28,
  LayersField = 32,
  FacesField = 36,
  SchemeField = 44,
  DescriptorField = 48,
  KeysField = 56,
  KeysSizeField = 60,
  LevelField = 80,
  LevelSizeField = 88,
  HeaderEnd = 104,
};

struct TexelFormat {
  enum class Kind : std::uint8_t { Plain, Etc2, Astc };

  Kind kind = Kind::Plain;
  int block_bytes = 0;
  int block_width = 1;
  int block_height = 1;
  /// Plain: which byte gives R, G, B and A; -1 for none.
  std::array<int, 4> channels{};
  Etc2Alpha etc2_alpha = Etc2Alpha::None;
  bool is_srgb = false;
  int astc_size_index = 0;

  std::size_t bytes_for(std::int64_t width, std::int64_t height) const {
    return (width + block_width - 1) / block_width * ((height + block_height - 1) / block_height) *
           block_bytes;
  }
};

// The numbers are those of VkFormat.
Result<TexelFormat> texel_format(std::uint64_t format) {
  struct Plain {
    std::uint64_t unorm, srgb;
    int bytes;
    std::array<int, 4> channels;
  };
  constexpr std::array<Plain, 6> kPlain{{{9, 15, 1, {0, 0, 0, -1}},
                                         {16, 22, 2, {0, 0, 0, 1}},
                                         {23, 29, 3, {0, 1, 2, -1}},
                                         {30, 36, 3, {2, 1, 0, -1}},
                                         {37, 43, 4, {0, 1, 2, 3}},
                                         {44, 50, 4, {2, 1, 0, 3}}}};
  constexpr std::array<std::array<int, 2>, 14> kAstcBlocks{{{4, 4},
                                                            {5, 4},
                                                            {5, 5},
                                                            {6, 5},
                                                            {6, 6},
                                                            {8, 5},
                                                            {8, 6},
                                                            {8, 8},
                                                            {10, 5},
                                                            {10, 6},
                                                            {10, 8},
                                                            {10, 10},
                                                            {12, 10},
                                                            {12, 12}}};
  constexpr std::uint64_t kFirstEtc2 = 147, kLastEtc2 = 152, kFirstAstc = 157, kLastAstc = 184;
  for (const Plain& plain : kPlain) {
    if (format == plain.unorm || format == plain.srgb) {
      return TexelFormat{.block_bytes = plain.bytes, .channels = plain.channels};
    }
  }
  if (format >= kFirstEtc2 && format <= kLastEtc2) {
    const auto alpha = static_cast<Etc2Alpha>((format - kFirstEtc2) / 2);
    return TexelFormat{TexelFormat::Kind::Etc2, alpha == Etc2Alpha::Full ? 16 : 8, 4, 4, {}, alpha};
  }
  if (format >= kFirstAstc && format <= kLastAstc) {
    const auto [width, height] = kAstcBlocks[(format - kFirstAstc) / 2];
    return TexelFormat{TexelFormat::Kind::Astc,
                       16,
                       width,
                       height,
                       {},
                       {},
                       (format - kFirstAstc) % 2 == 1,
                       static_cast<int>(format - kFirstAstc) / 2};
  }
  return fail("{} is not supported; save it with 8 bits a channel, or as ASTC or ETC2",
              format == 0 ? "Basis Universal" : fmt::format("Vulkan format {}", format));
}

std::string_view metadata_value(std::string_view file, std::string_view key) {
  std::string_view entries =
      bytes_at(file, number_at(file, KeysField, 4), number_at(file, KeysSizeField, 4));
  while (!entries.empty()) {
    const std::uint64_t size = number_at(entries, 0, 4);
    const std::string_view entry = bytes_at(entries, 4, size);
    if (entry.substr(0, entry.find('\0')) == key) return bytes_at(entry, key.size() + 1);
    entries = bytes_at(entries, 4 + (size + 3) / 4 * 4);
  }
  return {};
}

int ktx_orientation(std::string_view file) {
  const std::string_view axes = metadata_value(file, "KTXorientation");
  if (axes.starts_with("ld")) return 2;
  if (axes.starts_with("lu")) return 3;
  return axes.starts_with("ru") ? 4 : 1;
}

bool is_premultiplied(std::string_view file) {
  constexpr std::uint64_t kFlagsOffset = 15;
  return (number_at(file, number_at(file, DescriptorField, 4) + kFlagsOffset, 1) & 1) != 0;
}

// `unpacked` holds the level if it was compressed.
Result<std::string_view> level_data(std::string_view file, std::size_t size,
                                    std::unique_ptr<char[]>& unpacked) {
  constexpr std::uint64_t kPlainScheme = 0, kZstdScheme = 2;
  const std::uint64_t stored_size = number_at(file, LevelSizeField, 8);
  std::string_view data = bytes_at(file, number_at(file, LevelField, 8), stored_size);
  if (data.size() < stored_size) return fail("it is cut short");
  const std::uint64_t scheme = number_at(file, SchemeField, 4);
  if (scheme == kZstdScheme) {
    unpacked = std::make_unique_for_overwrite<char[]>(size);
    const std::size_t count = ZSTD_decompress(unpacked.get(), size, data.data(), data.size());
    if (ZSTD_isError(count) != 0)
      return fail("its zstd data is damaged ({})", ZSTD_getErrorName(count));
    data = {unpacked.get(), count};
  } else if (scheme != kPlainScheme) {
    return fail("supercompression scheme {} is not supported; use zstd or none", scheme);
  }
  if (data.size() != size) return fail("its pixels take {} bytes, not {}", data.size(), size);
  return data;
}

void decode_plain(std::string_view data, const TexelFormat& format, Pixmap& image) {
  const char* texel = data.data();
  for (std::uint32_t& pixel : image.pixels) {
    std::array<char, 4> rgba{};
    for (int i = 0; i < 4; ++i)
      rgba[i] = format.channels[i] < 0 ? '\xff' : texel[format.channels[i]];
    pixel = std::bit_cast<std::uint32_t>(rgba);
    texel += format.block_bytes;
  }
}

// Lossy formats can leave a colour above its alpha, which blending must never see.
void keep_premultiplied_rgba(Pixmap& image) {
  for (std::uint32_t& pixel : image.pixels) {
    const auto [red, green, blue, alpha] = std::bit_cast<std::array<std::uint8_t, 4>>(pixel);
    pixel = std::uint32_t{alpha} << 24 | std::min(red, alpha) << 16 | std::min(green, alpha) << 8 |
            std::min(blue, alpha);
  }
}

struct KtxLevel {
  TexelFormat format;
  ImageSize size;
  std::string_view data;
};

Result<KtxLevel> largest_level(std::string_view bytes, std::unique_ptr<char[]>& unpacked) {
  if (bytes.size() < HeaderEnd) return fail("it is cut short");
  const auto field = [&](KtxField place) {
    return static_cast<std::int64_t>(number_at(bytes, place, 4));
  };
  SL_TRY_ASSIGN(const TexelFormat format, texel_format(field(FormatField)));
  if (field(DepthField) > 1 || field(LayersField) > 1 || field(FacesField) > 1) {
    return fail("it is a 3D texture, an array or a cube map; save a 2D texture");
  }
  const std::int64_t width = field(WidthField),
                     height = std::max<std::int64_t>(field(HeightField), 1);
  SL_TRY(check_image_size(width, height));
  SL_TRY_ASSIGN(const std::string_view data,
                level_data(bytes, format.bytes_for(width, height), unpacked));
  return KtxLevel{format, {width, height}, data};
}

}  // namespace

Result<ImageSize> survey_ktx2(std::string_view bytes) {
  std::unique_ptr<char[]> unpacked;
  SL_TRY_ASSIGN(const KtxLevel level, largest_level(bytes, unpacked));
  return level.size;
}

Result<Pixmap> decode_ktx2(std::string_view bytes) {
  std::unique_ptr<char[]> unpacked;
  SL_TRY_ASSIGN(const KtxLevel level, largest_level(bytes, unpacked));
  const auto& [format, size, data] = level;
  Pixmap image(size.width, size.height);
  if (format.kind == TexelFormat::Kind::Plain) {
    decode_plain(data, format, image);
  } else if (format.kind == TexelFormat::Kind::Etc2) {
    decode_etc2(data, format.etc2_alpha, image);
  } else {
    SL_TRY(decode_astc(data, format.block_width, format.block_height, format.is_srgb, image));
  }
  if (is_premultiplied(bytes)) {
    keep_premultiplied_rgba(image);
  } else {
    premultiply_rgba(image);
  }
  return turned_upright(std::move(image), ktx_orientation(bytes));
}

std::optional<CompressedImage> ktx2_blocks(std::string_view file) {
  if (!file.starts_with(kKtx2Magic) || ktx_orientation(file) != 1) return std::nullopt;
  const TexelFormat format = *texel_format(number_at(file, FormatField, 4));
  if (format.kind == TexelFormat::Kind::Plain) return std::nullopt;
  const std::size_t size = format.bytes_for(
      number_at(file, WidthField, 4), std::max<std::int64_t>(number_at(file, HeightField, 4), 1));
  std::unique_ptr<char[]> unpacked;
  const bool is_astc = format.kind == TexelFormat::Kind::Astc;
  return CompressedImage{is_astc ? BlockCodec::Astc : BlockCodec::Etc2,
                         is_astc ? format.astc_size_index : static_cast<int>(format.etc2_alpha),
                         is_premultiplied(file), std::string(*level_data(file, size, unpacked))};
}

}  // namespace steadylight::assets
