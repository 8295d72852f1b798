#pragma once

#include <optional>

#include "assets/image/png_writer.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// Saves what the display showed, for `--screenshot` and `--record`.
class Capture {
 public:
  explicit Capture(const RunOptions& options) : options_(options) {}

  Result<> add(const present::Display& display, Instant time);
  Result<> finish(const present::Display& display, Instant time);

 private:
  Result<> record(const present::Display& display, Instant time);

  const RunOptions& options_;
  std::optional<assets::AnimationWriter> animation_;
  std::array<int, 2> size_{};
  Instant next_due_ = Instant::min();
  /// When the frame on the display came, if it was left out of the animation.
  std::optional<Instant> skipped_;
};

}  // namespace steadylight::app
