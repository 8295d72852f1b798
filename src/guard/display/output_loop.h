#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "guard/display/screen_feed.h"

namespace steadylight::guard {

struct OutputLoopSettings {
  /// The renderers give the sizes of the content.
  present::OutputSettings output;
  /// One for each of its displays.
  std::vector<ScreenSettings> screens = std::vector<ScreenSettings>(1);
  /// No log if its path is empty. The loop fills in its origin and output.
  present::FrameLogSettings frame_log;
};

/// The supervisor's side of the picture: the output, a feed for each display, and the frame log.
class OutputLoop {
 public:
  using OnFlip = std::function<Result<>(std::size_t display, const Flip&)>;

  /// `contents` has an entry for each display.
  static Result<std::unique_ptr<present::Output>> open_output(
      const OutputLoopSettings& settings, std::span<const PictureSize> contents);
  static Result<std::unique_ptr<OutputLoop>> create(std::unique_ptr<present::Output> output,
                                                    OutputLoopSettings settings, Instant origin,
                                                    OnFlip on_flip);

  present::Output& output() const { return *output_; }
  std::span<ScreenFeed> feeds() { return feeds_; }
  /// When the first frame reached the first display.
  std::optional<Instant> first_shown() const { return first_shown_; }
  /// The user closed a window.
  bool closed() const { return closed_; }
  /// Whether a display got a new mode, or became visible, since the last call.
  bool take_change() { return std::exchange(changed_, false); }

  /// Null if there is none.
  present::FrameLog* log() { return log_ ? &*log_ : nullptr; }
  /// Since when a display has had a frame waiting, and completed no flip.
  Instant stalled_since() const { return stalled_since_; }

  /// Takes the reports and events that the output's last dispatch left.
  Result<> collect();
  Result<> finish();

 private:
  Result<> take_flip(std::size_t display, const Flip& flip);
  void take_event(const present::OutputEvent& event);

  std::unique_ptr<present::Output> output_;
  std::vector<ScreenFeed> feeds_;
  OnFlip on_flip_;
  std::array<Instant, kMaxDisplays> waiting_since_{};
  Instant stalled_since_ = Instant::max();
  std::optional<present::FrameLog> log_;
  std::optional<Instant> first_shown_;
  bool closed_ = false;
  bool changed_ = false;
};

}  // namespace steadylight::guard
