#pragma once

#include <cstdint>

// A library that poses as a hardware driver, for what Mesa's software drivers lack: GBM with
// modifiers, dma-buf import of any file that can be mapped, native fences and resets. Mesa still
// does the drawing. Link it, or name it in LD_PRELOAD.
//
// $FAKE_GPU names a file of words, which is read at each use:
//   es2               The driver has only OpenGL ES 2.0.
//   no_surfaceless    A context needs a surface.
//   no_import         Every dma-buf is refused.
//   no_native_fences  The extension is missing.
//   external_only     Tiled buffers cannot be drawn into.
//   slow              A frame reaches memory, and its fence signals, 30 ms after the flush.
//   reset, out_of_memory, fence_error, stuck
//                     The frame is garbage. `fence_error` needs sw_sync.
//   hang, crash       A draw call does that.
namespace steadylight::test {

/// Its rows are stored from the bottom up, and it has a second plane.
inline constexpr std::uint64_t kFakeTiling = 0x0100000000000004;
inline constexpr std::uint8_t kFakeGarbage = 0x5a;

}  // namespace steadylight::test
