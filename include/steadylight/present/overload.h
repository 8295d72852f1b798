#pragma once

#include <optional>

#include "steadylight/base/clock.h"

namespace steadylight::present {

/// Lowers the frame rate after three glitches in a row, from 60 to 30 to 20 on a 60 Hz display, and
/// raises it after five seconds in which every frame would have fitted. Both pacers have one.
class Overload {
 public:
  /// Refreshes added to each frame: 0, 1 or 2.
  int extra_repeats() const { return extra_repeats_; }

  /// Returns whether the rate fell.
  bool note_glitch();
  void note_on_time() { streak_ = 0; }
  /// `fits` says whether a frame would have been ready with one repeat less.
  void note_frame(bool fits, Instant time);

 private:
  int streak_ = 0;
  int extra_repeats_ = 0;
  std::optional<Instant> fitting_since_;
};

}  // namespace steadylight::present
