#pragma once

#include <memory>
#include <string>

#include "render/gles/settings.h"
#include "render/staged_list.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/base/result.h"

// The only way into this folder, so that a build can leave it out: see absent.cpp.
namespace steadylight::render {

/// Draws a list into buffers. For one thread at a time.
class Gpu {
 public:
  virtual ~Gpu() = default;

  /// Call it before the list is prepared, drawn, resized or destroyed.
  virtual Result<Painter*> begin() = 0;
  /// `fd` is the file of `pixels`, or -1. Returns a fence, or none if the frame is finished.
  virtual Result<OwnedFd> draw(StagedList& list, const PixelView& pixels, int fd, int age) = 0;
  virtual Result<> draw(StagedList& list, const Framebuffer& target) = 0;
  /// Lets go of the buffers that it has imported.
  virtual void forget_targets() = 0;

  virtual const std::string& description() const = 0;
  virtual const GpuCounts& counts() const = 0;
};

/// Its context is then current on no thread.
Result<std::unique_ptr<Gpu>> open_gpu(const GpuSettings& settings);

/// The first DRM render node, or nothing if the machine has no GPU.
std::string find_render_node();

}  // namespace steadylight::render
