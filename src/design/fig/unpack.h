#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

// The wrappings of a .fig file. Each function may reject() the file.
namespace steadylight::design::fig {

struct ZipEntry {
  std::string_view packed;
  std::uint32_t method = 0;
  std::uint32_t checksum = 0;

  /// The entry's content, which lies in the archive or else in `storage`.
  std::string_view unpack(std::string& storage) const;
};

std::map<std::string_view, ZipEntry> list_zip(std::string_view archive);

/// Takes a chunk, with the length before it, from the front of `rest`, and unpacks it.
std::string take_chunk(std::string_view& rest);

}  // namespace steadylight::design::fig
