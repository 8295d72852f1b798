#pragma once

#include <array>
#include <cstdint>

namespace steadylight {

/// How a picture lies in one dma-buf, as DRM, GBM and EGL describe it. Plain data.
struct Tiling {
  static constexpr std::size_t kMaxPlanes = 4;

  /// A DRM format modifier. 0 is linear, and the CPU can read no other.
  std::uint64_t modifier = 0;
  /// A compressed layout has more than one.
  std::uint32_t planes = 1;
  std::array<std::uint32_t, kMaxPlanes> strides{};
  std::array<std::uint32_t, kMaxPlanes> offsets{};
};

}  // namespace steadylight
