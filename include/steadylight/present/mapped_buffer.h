#pragma once

#include <cstddef>
#include <memory>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"

namespace steadylight::present {

/// How pixels lie in a buffer's file, from offset 0. Plain data.
struct BufferShape {
  int width = 0;
  int height = 0;
  std::size_t stride = 0;
  PixelLayout layout = PixelLayout::Argb8888;

  std::size_t bytes() const { return stride * static_cast<std::size_t>(height); }
  bool operator==(const BufferShape&) const = default;
};

/// A buffer of a swap chain, mapped into this process. Copies share the mapping.
class MappedBuffer {
 public:
  /// Borrows `fd` for the call. Touches no pixel.
  static Result<MappedBuffer> map(int fd, const BufferShape& shape);

  /// Has no data until something is mapped.
  const PixelView& pixels() const { return pixels_; }
  /// Backs a new memfd with huge pages, which costs a tenth of touching its pages one by one.
  void populate() const;

 private:
  std::shared_ptr<void> mapping_;
  std::size_t length_ = 0;
  PixelView pixels_;
};

}  // namespace steadylight::present
