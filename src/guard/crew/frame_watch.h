#pragma once

#include <array>
#include <optional>

#include "guard/crew/workload.h"

namespace steadylight::guard {

/// Finds since when a renderer has owed a frame. Its threads say so themselves; but one that is
/// frozen in its sleep says nothing, so the signals that should wake it are watched too.
class FrameWatch {
 public:
  /// `wake_fds` are readable while changes wait for the renderer. They are never read here.
  FrameWatch(RendererVitals& vitals, std::array<int, 2> wake_fds)
      : vitals_(vitals), wake_fds_(wake_fds) {}

  /// Instant::max() if nothing is owed. Sees to it that `polls` ends in time to find a debt that
  /// has become `patience` old.
  Instant owed_since(Instant now, Duration patience, PollSet& polls);
  /// For a new renderer.
  void reset(Instant now);

 private:
  Instant unanswered_since(Instant now, Duration patience, PollSet& polls);

  RendererVitals& vitals_;
  std::array<int, 2> wake_fds_;
  /// When changes were first seen to wait, with no pass since.
  Instant waiting_since_ = Instant::max();
  Instant last_pass_;
};

}  // namespace steadylight::guard
