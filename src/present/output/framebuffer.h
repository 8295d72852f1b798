#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/tiling.h"
#include "steadylight/buffers/constraints.h"
#include "steadylight/present/mapped_buffer.h"

namespace steadylight::present {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

constexpr std::size_t round_up_to_huge_page(std::size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

constexpr std::size_t bytes_per_pixel(PixelLayout layout) {
  return layout == PixelLayout::Rgb565 ? 2 : 4;
}

constexpr buffers::Format format_of(PixelLayout layout) {
  return layout == PixelLayout::Rgb565 ? buffers::Format::Rgb565 : buffers::Format::Xrgb8888;
}

/// A picture's memory. Whoever reads it, a queue or a screen, holds a reference, so it is free to
/// be drawn into exactly when its swap chain holds the only one.
struct Framebuffer {
  OwnedFd fd;
  BufferShape shape;
  MappedBuffer memory;
  /// Set if a GPU made it. Then nothing is mapped.
  std::optional<Tiling> tiling;
  /// The name by which a screen knows it, or 0 if none does.
  std::uint32_t id = 0;
  /// Makes the screen forget it.
  std::shared_ptr<void> registration;
  std::uint64_t memory_id = ++made;

  static inline std::atomic<std::uint64_t> made = 0;
};

using FramebufferRef = std::shared_ptr<Framebuffer>;

}  // namespace steadylight::present
