#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/gles/settings.h"
#include "render/staged_list.h"
#include "steadylight/base/result.h"

// The only way into this folder, so that a build can leave it out: see absent.cpp.
namespace steadylight::render {

struct GpuTarget {
  /// It has no data if the buffer is tiled.
  PixelView pixels;
  /// The buffer's file, or -1.
  int fd = -1;
  const Tiling* tiling = nullptr;
};

/// Draws a list into buffers. For one thread at a time.
class Gpu {
 public:
  virtual ~Gpu() = default;

  /// Call it before the list is prepared, drawn, resized or destroyed.
  virtual Result<Painter*> begin() = 0;
  /// Returns when the frame is finished. After a failure the GPU is of no further use.
  virtual Result<> draw(StagedList& list, const GpuTarget& target, int age) = 0;
  /// After that failure: whether the target may yet be written, at any time.
  virtual bool may_still_write() const = 0;
  virtual Result<> draw(StagedList& list, const Framebuffer& target) = 0;
  /// Empty if the driver can draw with none of `modifiers`.
  virtual std::optional<TiledBuffer> make_tiled_buffer(
      int width, int height, std::span<const std::uint64_t> modifiers) = 0;
  /// Lets go of the buffers that it has imported.
  virtual void forget_targets() = 0;

  virtual const std::string& description() const = 0;
  virtual const GpuCounts& counts() const = 0;
};

/// Its context is then current on no thread.
Result<std::unique_ptr<Gpu>> open_gpu(const GpuSettings& settings);

/// Empty if the machine has no GPU.
std::vector<std::string> find_render_nodes();

}  // namespace steadylight::render
