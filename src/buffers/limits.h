#pragma once

#include <cstddef>
#include <cstdint>

namespace steadylight::buffers {

inline constexpr std::uint32_t kMaxBuffers = 64;
inline constexpr std::uint64_t kMaxBufferBytes = 256 << 20;
inline constexpr std::uint64_t kMaxCollectionBytes = 1 << 30;
inline constexpr std::size_t kMaxListEntries = 32;  ///< Of `heaps`, `images` and `color_spaces`.
inline constexpr std::size_t kMaxPlatformHeaps = 64;
inline constexpr std::size_t kMaxCombinations = 64;
inline constexpr std::size_t kMaxTokensPerCall = 64;
inline constexpr std::size_t kMaxGroupChildren = 64;
inline constexpr std::size_t kMaxTreeNodes = 1024;
inline constexpr std::size_t kMaxTreeDepth = 256;
inline constexpr std::size_t kMaxNameBytes = 64;

}  // namespace steadylight::buffers
