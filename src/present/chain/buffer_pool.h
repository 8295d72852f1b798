#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "present/chain/allocator.h"
#include "present/output/screen.h"

namespace steadylight::present {

/// A picture on its way to the screen.
struct Picture {
  FramebufferRef framebuffer;
  Damage damage;
};

/// The buffers of one swap chain: which are free, how old they are, and the copy model's copy.
class BufferPool {
 public:
  BufferPool(Screen& screen, const SwapChainSettings& settings);

  /// Agrees on buffers for the screen's mode, if that has changed.
  Result<> follow_mode();
  Result<BackBuffer> acquire(Layouts layouts);
  std::optional<BackBuffer> shown() const;
  bool is_held(int index) const;
  void release(int index);
  void discard(int index);
  Result<> substitute(int index, OwnedFd dma_buf, const Tiling& tiling);
  void forget_contents();
  /// Takes back a held buffer with a new frame in it. The picture has no framebuffer if the frame
  /// can no longer be shown.
  Result<Picture> finish(int index, std::span<const PixelRect> damage);
  std::int64_t bytes_copied() const { return bytes_copied_; }

 private:
  struct Slot {
    FramebufferRef framebuffer;
    bool held = false;
    /// It is of an earlier mode, or was discarded, and goes once it is no longer held.
    bool outdated = false;
    /// The number of the frame that it holds, or 0.
    std::int64_t frame = 0;
    /// Copy model: where it differs from the draw buffer.
    Damage behind;

    void retire();
  };

  BackBuffer describe(const Slot& slot, std::ptrdiff_t index) const;
  void retire_tiled();
  Result<Slot*> free_slot();
  Result<Slot*> draw_slot();
  const Slot& back_slot(int index) const { return copies_ ? draws_[index] : slots_[index]; }
  Slot& back_slot(int index) { return copies_ ? draws_[index] : slots_[index]; }
  Result<Picture> copy_out(const PixelView& source, const Damage& drawn);

  Screen& screen_;
  bool copies_;
  Rotation rotation_;
  int queue_length_;
  std::optional<buffers::Constraints> renderer_;
  Allocator::Needs agreed_;
  Allocator scan_out_;
  std::array<Slot, kMaxBuffers> slots_;
  /// Copy model. The second is made only if one is acquired while the first is held.
  std::array<Slot, 2> draws_;
  std::int64_t frames_ = 0;
  std::int64_t bytes_copied_ = 0;
};

}  // namespace steadylight::present
