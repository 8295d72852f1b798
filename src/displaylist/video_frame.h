#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace steadylight::displaylist {

/// Named as DRM names them. Alpha is premultiplied.
enum class VideoFormat : std::uint8_t { Xrgb8888, Argb8888, Xbgr8888, Abgr8888, Nv12, Yuyv };

enum class YuvMatrix : std::uint8_t { Rec601, Rec709 };

/// A picture in memory that a producer shares with us. Renderers read it where it lies.
struct VideoFrame {
  VideoFormat format = VideoFormat::Xrgb8888;
  YuvMatrix matrix = YuvMatrix::Rec601;
  bool full_range = false;
  int width = 0;
  int height = 0;
  /// In bytes, of both planes. A multiple of 4.
  int stride = 0;
  /// Where NV12's second plane starts.
  int chroma_offset = 0;
  /// Keeps the mapping and `dma_buf` alive. It is readable in whole words of 4 bytes.
  std::shared_ptr<const std::byte> memory;
  /// The same memory, if a GPU may import it.
  int dma_buf = -1;

  bool is_yuv() const { return format >= VideoFormat::Nv12; }
  bool has_alpha() const {
    return format == VideoFormat::Argb8888 || format == VideoFormat::Abgr8888;
  }
};

}  // namespace steadylight::displaylist
