#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "render/gles/gles_painter.h"
#include "render/staged_list.h"

namespace steadylight::render {

/// A context with its programs, and the ways from it to a buffer. For one thread at a time.
///
/// It draws straight into a dma-buf that the driver can import. For any other buffer, it draws into
/// one of its own and copies out what the buffer lacks.
class Gpu {
 public:
  /// Its context is then current on no thread.
  static Result<std::unique_ptr<Gpu>> open(const GpuSettings& settings);
  Gpu(Context context, const GpuSettings& settings);
  ~Gpu();

  /// Call it before the list is prepared, drawn, resized or destroyed.
  Result<Painter*> begin();
  /// `fd` is the file of `pixels`, or -1. Returns a fence, or none if the frame is finished.
  Result<OwnedFd> draw(StagedList& list, const PixelView& pixels, int fd, int age);
  Result<> draw(StagedList& list, const Framebuffer& target);
  /// Lets go of the buffers that it has imported.
  void forget_targets();

  const std::string& description() const { return context_.description(); }
  const GpuCounts& counts() const { return counts_; }

 private:
  Result<> warm_up();
  const Texture* imported(const PixelView& pixels, int fd);
  void read_back(const displaylist::Damage& cells, const PixelView& pixels);

  Context context_;
  bool imports_;
  GpuCounts counts_;
  Programs programs_;
  GlesPainter painter_;
  /// By inode. Null for a buffer that cannot be imported.
  std::map<ino_t, std::unique_ptr<Texture>> targets_;
  /// While it exists, it holds the last frame.
  std::optional<Texture> draw_buffer_;
  std::vector<PixelRect> rects_;
  std::vector<std::uint32_t> wide_pixels_;
};

}  // namespace steadylight::render
