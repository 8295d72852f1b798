#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

namespace steadylight::assets {

/// The bytes from `offset` on, or as many of `size` as there are.
inline std::string_view bytes_at(std::string_view bytes, std::uint64_t offset,
                                 std::uint64_t size = std::string_view::npos) {
  return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()),
                      std::min<std::uint64_t>(size, bytes.size()));
}

/// An unsigned number of up to 8 bytes. It is 0 if it does not lie within `bytes`.
inline std::uint64_t number_at(std::string_view bytes, std::uint64_t offset, std::size_t size,
                               std::endian order = std::endian::little) {
  const std::string_view digits = bytes_at(bytes, offset, size);
  if (digits.size() < size) return 0;
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < size; ++i) {
    number = number << 8 |
             static_cast<std::uint8_t>(digits[order == std::endian::big ? i : size - 1 - i]);
  }
  return number;
}

}  // namespace steadylight::assets
