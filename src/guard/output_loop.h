#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "guard/link.h"

namespace steadylight::guard {

struct OutputLoopSettings {
  /// The renderer gives the size of the content.
  present::OutputSettings output;
  /// No log if its path is empty. The loop fills in its origin and output.
  present::FrameLogSettings frame_log;
  /// Called for each frame that has reached the display.
  std::function<Result<>(const present::Display&, Instant)> on_shown;
};

/// The supervisor's side of the picture: it lends buffers to the renderer, and presents them.
class OutputLoop {
 public:
  /// Takes the output, which was opened with `settings.output`.
  static Result<std::unique_ptr<OutputLoop>> create(std::unique_ptr<present::Output> output,
                                                    OutputLoopSettings settings, Instant origin);

  present::Output& output() const { return *output_; }
  /// When the first frame reached the display.
  std::optional<Instant> first_shown() const { return first_shown_; }
  /// The user closed the window.
  bool closed() const { return closed_; }

  /// Takes back what an earlier renderer held. `link` must live until the next call.
  void attach(const LinkToRenderer& link);
  /// Gives the renderer a buffer, unless it has one or a frame is on its way. In lockstep it always
  /// sends, and asks for the frame of `refresh`.
  Result<> offer(std::optional<std::int64_t> refresh = {});
  Result<> present(const FrameDone& frame);
  /// Takes the reports and events that the output's last dispatch left.
  Result<> collect();
  Result<> finish();

  OutputLoop(std::unique_ptr<present::Output> output, present::SwapChain chain,
             OutputLoopSettings settings);

 private:
  /// All that belongs to one display.
  struct Screen {
    present::Display& display;
    present::SwapChain chain;
    /// The renderer has it.
    std::optional<present::BackBuffer> lent;
    std::optional<present::PresentReport> last_report;
  };

  Result<> take_report(const present::PresentReport& report);
  Result<> take_event(const present::OutputEvent& event);

  std::unique_ptr<present::Output> output_;
  Screen screen_;
  OutputLoopSettings settings_;
  std::optional<present::FrameLog> log_;
  const LinkToRenderer* link_ = nullptr;
  std::optional<Instant> first_shown_;
  bool closed_ = false;
};

}  // namespace steadylight::guard
