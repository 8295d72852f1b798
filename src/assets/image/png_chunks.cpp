#include "assets/image/png_chunks.h"

#include <endian.h>
#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "assets/owned.h"

namespace steadylight::assets {
namespace {

constexpr int kDeflateLevel = 1;
constexpr char kFilterUp = 2;

std::uint32_t widen_565(std::uint16_t pixel) {
  const std::uint32_t red = pixel >> 11, green = pixel >> 5 & 63, blue = pixel & 31;
  return kOpaque | (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 | blue << 3 |
         blue >> 2;
}

std::uint32_t unpremultiply(std::uint32_t pixel) {
  const std::uint32_t alpha = pixel >> 24;
  if (alpha == 0 || alpha == 255) return alpha == 0 ? 0 : pixel;
  const auto channel = [&](int shift) {
    return std::min(((pixel >> shift & 255) * 255 + alpha / 2) / alpha, 255U) << shift;
  };
  return alpha << 24 | channel(16) | channel(8) | channel(0);
}

// Each byte by itself, modulo 256.
std::uint32_t subtract_bytes(std::uint32_t a, std::uint32_t b) {
  constexpr std::uint32_t kTopBits = 0x80808080;
  return ((a | kTopBits) - (b & ~kTopBits)) ^ ((a ^ ~b) & kTopBits);
}

// Writes four bytes for each pixel, so `out` needs one to spare if there is no alpha.
char* filter_row(std::span<const std::uint32_t> row, bool has_alpha, std::uint32_t* above,
                 char* out) {
  *out++ = kFilterUp;
  for (std::uint32_t pixel : row) {
    if (has_alpha) pixel = unpremultiply(pixel);
    const std::uint32_t rgba = htobe32(std::rotl(subtract_bytes(pixel, *above), 8));
    std::memcpy(out, &rgba, sizeof(rgba));
    out += has_alpha ? 4 : 3;
    *above++ = pixel;
  }
  return out;
}

}  // namespace

std::span<const std::uint32_t> argb_row(const PixelView& picture, int y,
                                        std::vector<std::uint32_t>& spare) {
  const auto width = static_cast<std::size_t>(picture.width);
  if (picture.layout == PixelLayout::Argb8888) {
    return {reinterpret_cast<const std::uint32_t*>(picture.row(y)), width};
  }
  const auto* narrow = reinterpret_cast<const std::uint16_t*>(picture.row(y));
  spare.resize(width);
  std::transform(narrow, narrow + width, spare.begin(), widen_565);
  return spare;
}

std::string big_endian(std::uint32_t value) {
  value = htobe32(value);
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string png_chunk(std::string_view type, std::string_view data) {
  std::string chunk = big_endian(data.size());
  chunk.reserve(data.size() + 12);
  chunk.append(type).append(data);
  chunk += big_endian(libdeflate_crc32(0, &chunk[4], chunk.size() - 4));
  return chunk;
}

std::string png_start(int width, int height, bool has_alpha) {
  constexpr char kBitDepth = 8, kRgb = 2, kRgba = 6;
  const std::string format{kBitDepth, has_alpha ? kRgba : kRgb, 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(width) + big_endian(height) + format);
}

std::string png_image_data(const PixelView& picture, bool has_alpha) {
  const std::size_t size = (std::size_t{has_alpha ? 4U : 3U} * picture.width + 1) * picture.height;
  const auto filtered = std::make_unique_for_overwrite<char[]>(size + 1);
  std::vector<std::uint32_t> above(picture.width), spare;
  char* out = filtered.get();
  for (int y = 0; y < picture.height; ++y) {
    out = filter_row(argb_row(picture, y, spare), has_alpha, above.data(), out);
  }
  const Owned<libdeflate_compressor, libdeflate_free_compressor> deflater(
      libdeflate_alloc_compressor(kDeflateLevel));
  const std::size_t room = libdeflate_zlib_compress_bound(deflater.get(), size);
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  return {packed.get(),
          libdeflate_zlib_compress(deflater.get(), filtered.get(), size, packed.get(), room)};
}

}  // namespace steadylight::assets
