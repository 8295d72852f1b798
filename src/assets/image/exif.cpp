#include "assets/image/exif.h"

#include "assets/image/byte_order.h"

namespace steadylight::assets {
namespace {

std::string_view exif_segment(std::string_view jpeg) {
  constexpr std::uint64_t kApp1 = 0xffe1, kStartOfScan = 0xffda;
  constexpr std::string_view kLabel("Exif\0\0", 6);
  for (std::size_t at = 2; at < jpeg.size();) {
    const std::uint64_t marker = number_at(jpeg, at, 2, std::endian::big);
    const std::uint64_t size = number_at(jpeg, at + 2, 2, std::endian::big);
    if (marker == kStartOfScan || size < 2) break;
    const std::string_view content = bytes_at(jpeg, at + 4, size - 2);
    if (marker == kApp1 && content.starts_with(kLabel)) return content.substr(kLabel.size());
    at += 2 + size;
  }
  return {};
}

}  // namespace

int exif_orientation(std::string_view jpeg) {
  constexpr std::uint64_t kOrientationTag = 0x112, kEntryBytes = 12;
  const std::string_view tiff = exif_segment(jpeg);
  const std::endian order = tiff.starts_with("II") ? std::endian::little : std::endian::big;
  const std::uint64_t directory = number_at(tiff, 4, 4, order);
  const std::uint64_t count = number_at(tiff, directory, 2, order);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string_view entry = bytes_at(tiff, directory + 2 + i * kEntryBytes, kEntryBytes);
    if (number_at(entry, 0, 2, order) == kOrientationTag) return number_at(entry, 8, 2, order);
  }
  return 1;
}

}  // namespace steadylight::assets
