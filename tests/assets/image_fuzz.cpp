#include <cstdint>
#include <string>
#include <tuple>

#include "assets/image/byte_order.h"
#include "assets/image/codecs.h"
#include "assets/image/decode.h"
#include "assets/image/exif.h"
#include "base/check.h"

// The image parsers that are ours: KTX2, the Exif segment of a JPEG, and the framing of the others.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::assets;
  constexpr std::uint64_t kLongestQuickSide = 256;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  exif_orientation(bytes);
  const std::uint64_t longer_side = std::max(number_at(bytes, 20, 4), number_at(bytes, 24, 4));
  if (longer_side > kLongestQuickSide && longer_side <= kMaxImageSide) return 0;
  std::ignore = survey_image(bytes);
  if (const auto image = decode_ktx2(bytes)) {
    for (const std::uint32_t pixel : image->pixels) SL_CHECK((pixel & 255) <= pixel >> 24);
  }
  return 0;
}
