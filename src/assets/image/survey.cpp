#include <libdeflate.h>

#include "assets/image/byte_order.h"
#include "assets/image/codecs.h"

namespace steadylight::assets {

Result<ImageSize> survey_png(std::string_view bytes) {
  constexpr std::size_t kSignature = 8, kFraming = 12;
  const auto word = [&](std::uint64_t at) { return number_at(bytes, at, 4, std::endian::big); };
  bool has_data = false;
  for (std::uint64_t at = kSignature; at + kFraming + word(at) <= bytes.size();
       at += kFraming + word(at)) {
    const std::string_view chunk = bytes.substr(at + 4, 4 + word(at));
    const bool is_critical = (chunk.front() & 0x20) == 0;
    if (is_critical &&
        libdeflate_crc32(0, chunk.data(), chunk.size()) != word(at + 4 + chunk.size())) {
      return fail("it is damaged or cut short (a checksum is wrong)");
    }
    // Decoders read no further than the pixels.
    if (has_data && !chunk.starts_with("IDAT")) return png_size(bytes);
    has_data |= chunk.starts_with("IDAT");
  }
  return fail("it is damaged or cut short");
}

Result<ImageSize> survey_jpeg(std::string_view bytes) {
  constexpr std::uint64_t kStartOfScan = 0xffda, kPadding = 0xffff;
  SL_TRY_ASSIGN(const ImageSize size, jpeg_size(bytes));
  const auto word = [&](std::uint64_t at) { return number_at(bytes, at, 2, std::endian::big); };
  // A thumbnail among the first segments has an end of its own.
  std::uint64_t at = 2;
  while (at < bytes.size() && word(at) != kStartOfScan)
    at += word(at) == kPadding ? 1 : 2 + word(at + 2);
  if (bytes.find("\xff\xd9", at) == std::string_view::npos) return fail("it is cut short");
  return size;
}

Result<ImageSize> survey_webp(std::string_view bytes) {
  constexpr std::uint64_t kRiffHeader = 8;
  if (kRiffHeader + number_at(bytes, 4, 4) > bytes.size()) return fail("it is cut short");
  return webp_size(bytes);
}

}  // namespace steadylight::assets
