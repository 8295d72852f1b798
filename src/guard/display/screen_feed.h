#pragma once

#include <memory>
#include <optional>

#include "guard/link.h"
#include "steadylight/present/overlay.h"

namespace steadylight::guard {

struct ScreenSettings {
  present::Rotation rotation = present::Rotation::None;
  bool overlay = false;
  /// Nothing reads the picture with the CPU, so the renderer may bring tiled buffers.
  bool may_tile = false;
};

/// What became of one present.
struct Flip {
  present::PresentReport report;
  /// The renderer's process, or 0 if the supervisor painted it.
  int drawn_by = 0;
  /// It missed the refresh that it was made for.
  bool late = false;

  bool by_renderer() const { return drawn_by != 0; }
};

/// Lends one display's buffers to its renderer, and presents them. No renderer can make a call
/// fail: one that takes no messages is soon found to be hung.
class ScreenFeed {
 public:
  static Result<ScreenFeed> create(present::Output& output, std::size_t index,
                                   const ScreenSettings& settings);

  present::Display& display() const { return output_.display(index_); }
  present::SwapChain& chain() { return chain_; }
  present::Rotation rotation() const { return rotation_; }
  PictureSize size() const;
  /// How long a frame that is due may take. With the safe screen's own frame, it makes 200 ms.
  Duration patience() const;

  /// `link` must live until detach().
  void attach(const LinkToRenderer& link);
  /// Takes back what the renderer held. If it `may_still_draw`, that buffer is never used again.
  void detach(bool may_still_draw);
  void send(const ToRenderer& message, std::span<const int> fds = {}) const;
  /// Asks for a frame even if nothing has changed.
  void ask_for_redraw() const { send(Visibility{display().visible()}); }

  /// Gives the renderer a buffer, unless it has one or a frame is on its way.
  Result<> offer();
  /// Lockstep: asks for the frame of `refresh` on `clock`, which need not be the display's.
  Result<> ask(const present::RefreshClock& clock, std::int64_t refresh);
  /// Takes back a buffer in which the renderer is not drawing.
  void take_back();
  /// While the renderer has a buffer: since when.
  std::optional<Instant> lent_since() const { return lent_since_; }

  /// For a frame with a tiling. False if the display refuses the buffer; another frame is then
  /// asked for, and all later buffers are linear.
  bool take_tiled_buffer(const Tiling& tiling, std::span<OwnedFd> fds);
  Result<> present(const FrameDone& frame, present::FrameLog* log);
  /// Shows nothing of the renderer's frame, and returns its buffer, which the next offer has again.
  std::optional<present::BackBuffer> withhold();
  /// For a picture of the supervisor's own, while the renderer may hold another buffer.
  Result<present::BackBuffer> acquire_own() { return chain_.acquire(); }
  Result<> present_own(const present::BackBuffer& buffer, Instant started, present::FrameLog* log);

  std::optional<Flip> next_flip();

 private:
  ScreenFeed(present::Output& output, std::size_t index, present::SwapChain chain)
      : output_(output), index_(index), chain_(std::move(chain)) {}

  /// Gives a blank buffer the renderer's last frame, if that is on display. Where a whole frame is
  /// always late, drawing it again would bring the safe screen, which blanks the buffers again.
  void fill_from_display(present::BackBuffer& buffer) const;
  Result<> lend(const present::RefreshClock& clock, std::optional<std::int64_t> refresh);
  Result<present::PresentId> submit(const present::Present& request, const present::FrameWork& work,
                                    present::FrameLog* log);

  present::Output& output_;
  std::size_t index_;
  present::SwapChain chain_;
  present::Rotation rotation_ = present::Rotation::None;
  bool may_tile_ = false;
  const LinkToRenderer* link_ = nullptr;
  std::unique_ptr<present::Overlay> overlay_;
  /// The renderer's buffer, and since when it may draw in it. One that was withheld has no time.
  std::optional<present::BackBuffer> lent_;
  std::optional<Instant> lent_since_;
  /// The display has a picture that the renderer's damage says nothing about.
  bool all_damaged_ = false;
  /// A frame has taken long, so a copy is worth its cost.
  bool draws_slowly_ = false;
  /// The clock by which the renderer plans.
  present::RefreshClock offered_clock_;
  /// Targets are refreshes of the display's own clock.
  bool heeds_targets_ = true;
  /// Of the renderer's last frame.
  present::PresentId frame_id_ = 0;
  int drawn_by_ = 0;
  std::optional<present::PresentReport> report_;
  Instant presented_;
  Duration work_{};
  std::int64_t target_ = 0;
};

}  // namespace steadylight::guard
