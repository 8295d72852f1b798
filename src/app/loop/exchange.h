#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "app/engine.h"
#include "base/doorbell.h"
#include "steadylight/present/live_pacer.h"
#include "steadylight/present/mapped_buffer.h"

namespace steadylight::app {

/// The looper's leave to make one frame.
struct Permit {
  present::BufferShape shape;
  present::RefreshClock clock;
  present::LivePacer pacer;
};

/// What the reducer made of one pass.
struct FrameOrder {
  displaylist::Patch patch;
  present::LivePlan plan;
  /// Draw even if nothing changed.
  bool forced = false;
  Instant started;
  Duration resolve_time{};
  InputTimes inputs;
};

/// All that the renderer's threads share. The lock is held only to move these members.
struct Exchange {
  std::mutex mutex;

  Doorbell reducer_bell;
  /// There while the looper has a buffer and no order.
  std::optional<Permit> permit;
  /// Only then does a new permit ring the bell.
  bool reducer_awaits_permit = false;
  std::vector<Action> actions;
  bool redraw = false;
  bool stop = false;

  Doorbell looper_bell;
  /// Swapped in and out, so that its memory is used again.
  FrameOrder order;
  std::optional<Error> failure;

  /// Calls `change(*this)` under the lock, and wakes the reducer.
  template <typename Change>
  void tell_reducer(const Change& change) {
    {
      const std::scoped_lock lock(mutex);
      change(*this);
    }
    reducer_bell.ring();
  }
};

}  // namespace steadylight::app
