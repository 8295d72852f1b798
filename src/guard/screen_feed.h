#pragma once

#include <memory>
#include <optional>

#include "guard/link.h"
#include "steadylight/present/overlay.h"

namespace steadylight::guard {

struct ScreenSettings {
  present::Rotation rotation = present::Rotation::None;
  bool overlay = false;
};

/// Lends one display's buffers to its renderer, and presents them.
class ScreenFeed {
 public:
  static Result<ScreenFeed> create(present::Output& output, std::size_t index,
                                   const ScreenSettings& settings);

  present::Display& display() const { return output_.display(index_); }
  present::SwapChain& chain() { return chain_; }

  /// Takes back what an earlier renderer held. `link` must live until the next call.
  Result<> attach(const LinkToRenderer& link);
  Result<> send(const ToRenderer& message, std::span<const int> fds = {}) const;
  /// Gives the renderer a buffer, unless it has one or a frame is on its way.
  Result<> offer();
  /// Lockstep: asks for the frame of `refresh` on `clock`, which need not be the display's.
  Result<> ask(const present::RefreshClock& clock, std::int64_t refresh);
  /// Lockstep: takes back a buffer in which the renderer had nothing to draw.
  void take_back();
  Result<> present(const FrameDone& frame, present::FrameLog* log);
  std::optional<present::PresentReport> next_report();

 private:
  ScreenFeed(present::Output& output, std::size_t index, present::SwapChain chain)
      : output_(output), index_(index), chain_(std::move(chain)) {}

  Result<> lend(const present::RefreshClock& clock, std::optional<std::int64_t> refresh);

  present::Output& output_;
  std::size_t index_;
  present::SwapChain chain_;
  const LinkToRenderer* link_ = nullptr;
  std::unique_ptr<present::Overlay> overlay_;
  /// The renderer has it.
  std::optional<present::BackBuffer> lent_;
  /// The clock by which the renderer plans.
  present::RefreshClock offered_clock_;
  /// Targets are refreshes of the display's own clock.
  bool heeds_targets_ = true;
  /// Of the last frame.
  std::optional<present::PresentReport> report_;
  Instant presented_;
  Duration work_{};
  std::int64_t target_ = 0;
};

}  // namespace steadylight::guard
