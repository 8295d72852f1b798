#pragma once

#include <cstdint>
#include <string_view>

namespace steadylight {

/// FNV-1a: the same on every processor and in every version. It finds accidents, not forgeries.
constexpr std::uint64_t stable_hash(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace steadylight
