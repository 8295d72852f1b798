#pragma once

#include <optional>

#include "present/output/framebuffer.h"
#include "steadylight/buffers/heap.h"

namespace steadylight::present {

/// Buffers that suit the renderer and whatever reads them, made one at a time.
class Allocator {
 public:
  struct Needs {
    int width = 0;
    int height = 0;
    PixelLayout layout = PixelLayout::Argb8888;
    /// How many buffers the reader can have waiting, beside the one that it shows.
    int queue_length = 0;
    const buffers::Constraints* renderer = nullptr;
  };

  /// Asks the buffer solver. `heap` must outlive the result.
  static Result<Allocator> negotiate(buffers::Heap& heap, const Needs& needs);

  /// The most buffers that can be in use at once.
  std::size_t count() const { return count_; }
  Result<FramebufferRef> allocate() const;

 private:
  buffers::Heap* heap_ = nullptr;
  buffers::Settings settings_;
  BufferShape shape_;
  std::size_t count_ = 0;
};

}  // namespace steadylight::present
