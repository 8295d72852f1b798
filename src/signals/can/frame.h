#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace steadylight::signals {

inline constexpr std::size_t kMaxFrameBytes = 64;
inline constexpr std::uint32_t kStandardIdMask = 0x7FF;
inline constexpr std::uint32_t kExtendedIdMask = 0x1FFFFFFF;
inline constexpr std::uint32_t kExtendedFlag = 0x80000000;

/// A classic or FD data frame.
struct Frame {
  /// With kExtendedFlag if it has 29 bits, as in DBC files and SocketCAN.
  std::uint32_t id = 0;
  std::uint32_t size = 0;
  /// The slack lets a field be read with one wide load.
  std::array<std::uint8_t, kMaxFrameBytes + 8> data{};
};

/// The ids whose bits under `mask` are those of `id`.
struct IdFilter {
  std::uint32_t id = 0;
  std::uint32_t mask = kExtendedFlag | kExtendedIdMask;

  bool passes(std::uint32_t other) const { return ((other ^ id) & mask) == 0; }
  bool operator==(const IdFilter&) const = default;
};

}  // namespace steadylight::signals
