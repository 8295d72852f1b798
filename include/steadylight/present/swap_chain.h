#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "steadylight/base/owned_fd.h"
#include "steadylight/base/tiling.h"
#include "steadylight/present/display.h"
#include "steadylight/present/mapped_buffer.h"
#include "steadylight/present/statistics.h"

namespace steadylight::buffers {
struct Constraints;
}

namespace steadylight::present {

/// Flip hands the buffer itself to the display. Copy copies what changed into one of the display's.
enum class SwapModel : std::uint8_t { Flip, Copy };

/// How far the picture is turned clockwise on its way to the display.
enum class Rotation : std::uint16_t { None = 0, Quarter = 90, Half = 180, ThreeQuarters = 270 };

Result<Rotation> rotation_of(int degrees);

constexpr bool swaps_sides(Rotation rotation) {
  return rotation == Rotation::Quarter || rotation == Rotation::ThreeQuarters;
}

struct SwapChainSettings {
  SwapModel model = SwapModel::Flip;
  /// From 2 to 4. One more present than this can wait.
  int back_buffers = 2;
  /// Needs the copy model.
  Rotation rotation = Rotation::None;
  /// What the drawing side needs of its buffers, beyond CPU access and rows aligned to 64 bytes.
  const buffers::Constraints* renderer = nullptr;
};

/// A buffer that the caller holds, from `acquire` until `present` or `release`.
struct BackBuffer {
  /// Below kMaxBuffers. While `age` is not 0, it names the same memory as the last time.
  int index = 0;
  /// It holds the frame of `age` presents ago (1 is the last one), or anything if 0.
  int age = 0;
  /// For another process to map with MappedBuffer. The chain keeps owning it.
  int fd = -1;
  /// Upright, and follows the display's mode.
  BufferShape shape;
  PixelView pixels;
  /// It is memory that was given to `substitute`. Then `pixels` has no data.
  bool tiled = false;
  /// Differs between any two pieces of memory that this process has had.
  std::uint64_t memory_id = 0;
};

/// Whether the caller can draw into the tiled buffers that it gave the chain.
enum class Layouts : std::uint8_t { Linear, Any };

inline constexpr int kMaxBuffers = 8;
/// A present keeps this many damage rectangles apart. More are merged.
inline constexpr int kMaxDamageRects = 32;

struct Present {
  /// The BackBuffer's index. Without one this is do-not-flip: the current picture stays.
  std::optional<int> buffer;
  /// What differs from the present before. Empty means everything.
  std::span<const PixelRect> damage;
  /// It appears no sooner than this many refreshes after the one before. 0 is force-immediate.
  int interval = 1;
  /// It appears no sooner than this refresh.
  std::int64_t not_before = 0;
  /// Replaces the newest present that waits and is not yet committed. Flip model only.
  bool force_immediate = false;
  /// Gives up on a full queue, where it would block.
  bool do_not_wait = false;
  /// Becomes readable when drawing has ended. It is borrowed for the call.
  int fence = -1;
};

/// Hands frames to a display, in order and without tearing. The output's `dispatch` moves it on.
/// A steady frame allocates nothing.
class SwapChain {
 public:
  /// Fails if the display has a chain already.
  static Result<SwapChain> create(Display& display, const SwapChainSettings& settings = {});
  SwapChain(SwapChain&& other) noexcept;
  SwapChain& operator=(SwapChain&& other) noexcept;
  ~SwapChain();

  /// The free buffer with the newest picture. Never blocks. A buffer is allocated only when none
  /// is free, so a caller with one present in flight uses two. One can always be held.
  Result<BackBuffer> acquire(Layouts layouts = Layouts::Linear);
  /// Gives back a buffer in which nothing was drawn.
  void release(int index);
  /// Gives back a buffer that a failed GPU may still write or hold a fence on. Its memory is never
  /// used again.
  void discard(int index);
  /// The buffer that the display has, for reading until the next flip. In the copy model it is the
  /// turned copy. Empty before the first frame, and if it is of an earlier mode.
  std::optional<BackBuffer> shown() const;
  /// Makes every buffer linear and its age 0, as a new renderer needs.
  void forget_contents();

  /// The DRM format modifiers, other than linear, that the display can show. Only a flip chain on
  /// KMS with XRGB8888 has any.
  std::span<const std::uint64_t> modifiers() const;
  /// Puts a GPU's dma-buf of the same size and format in the place of a held buffer. If the display
  /// refuses it, nothing has changed. While it is on screen, the display has no screenshot.
  Result<> substitute(int index, OwnedFd dma_buf, const Tiling& tiling);

  /// Returns the present's ID, or nothing for "busy": the queue is full and `do_not_wait` is set.
  /// Then, or after a wrong argument, nothing has changed. A frame drawn for an earlier mode is
  /// accepted and dropped. Waits end with an error after 10 seconds.
  Result<std::optional<PresentId>> present(const Present& request);
  /// Blocks until at most `presents` wait.
  Result<> wait_until_waiting(int presents);

  /// How many presents are neither shown nor dropped yet.
  int waiting() const;
  int queue_length() const;
  PresentId last_present_count() const;
  /// Never blocks. Disjoint is returned once for each sequence.
  Statistics statistics();
  /// Each present is reported once. The newest 256 unread reports are kept.
  std::optional<PresentReport> next_report();
  std::int64_t bytes_copied() const;

 private:
  class Core;
  explicit SwapChain(std::unique_ptr<Core> core);

  std::unique_ptr<Core> core_;
};

}  // namespace steadylight::present
