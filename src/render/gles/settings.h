#pragma once

#include <cstdint>
#include <string>

#include "steadylight/base/clock.h"
#include "steadylight/base/owned_fd.h"
#include "steadylight/base/tiling.h"

namespace steadylight::render {

struct GpuSettings {
  /// $STEADYLIGHT_GPU, $STEADYLIGHT_GPU_SAMPLES, and "steadylight" in $CACHE_DIRECTORY,
  /// $XDG_CACHE_HOME or ~/.cache.
  static GpuSettings from_environment();

  /// A DRM device. Empty takes the first render node with a hardware driver, or else whatever EGL
  /// has.
  std::string device;
  /// Where linked programs are kept. Empty keeps none.
  std::string cache_folder;
  /// Draws in the caller's context, which must be current at every call. Its state is changed.
  bool in_current_context = false;
  bool accepts_software = true;
  /// Draws once with each program at the start, since some drivers compile only then.
  bool warms_up = true;
  /// 0 draws straight into a buffer that can be imported. 1 always draws off screen and copies the
  /// damage over. More makes that buffer multisampled, and resolves it on the way.
  int samples = 0;
  /// A GPU that takes longer over a frame counts as stuck.
  Duration patience = std::chrono::milliseconds(100);
};

/// An XRGB8888 dma-buf that only a GPU can draw into.
struct TiledBuffer {
  OwnedFd fd;
  Tiling tiling;
};

/// A framebuffer object of the caller's context, with 8 bits a channel and no sRGB conversion.
struct Framebuffer {
  unsigned name = 0;
  /// It holds the frame of this many draws ago, or anything if 0.
  int age = 0;
  /// Its first row is the picture's last, as in a GL window.
  bool bottom_up = true;
};

/// Totals since the GPU was opened.
struct GpuCounts {
  std::int64_t draw_calls = 0;
  std::int64_t uploaded_bytes = 0;
  std::int64_t read_back_bytes = 0;
  /// dma-bufs that the GPU reads or writes in place.
  int imported_buffers = 0;
  int compiled_programs = 0;
};

}  // namespace steadylight::render
