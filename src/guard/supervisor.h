#pragma once

#include <functional>
#include <optional>
#include <string>

#include "guard/crew.h"
#include "guard/output_loop.h"
#include "signals/socket/listener.h"

namespace steadylight::guard {

struct SupervisorSettings {
  OutputLoopSettings display;
  /// Time is virtual, and each frame is made once the display has taken the one before.
  bool lockstep = false;
  /// In lockstep, keeps the last picture until it is told to stop.
  bool hold = false;
  /// Of the threads that draw and commit; 0 is none. By default KMS gets one, if that is allowed.
  std::optional<int> priority;
  /// Counts refreshes from the first frame.
  std::optional<std::int64_t> frames;
  std::optional<double> seconds;
  /// Answers `status` and `signal` if given.
  const signals::Listener* listener = nullptr;
  /// The body of the buffer service, if the app has one.
  std::function<Result<>()> buffer_service;
  /// When `reload_fd` is readable, `reload` may give a new version. It replaces the one that runs
  /// once its renderer is ready; if that fails, the error is logged and nothing changes.
  int reload_fd = -1;
  std::function<std::optional<Result<Workload>>(const signals::SignalTable& running)> reload;
  /// Called once at a good end, while the display still has its last picture.
  std::function<Result<>(const present::Display&, Instant)> on_end;
};

struct Ending {
  /// Why the output could not be opened. Then nothing was shown.
  std::optional<Error> no_display;
};

/// Forks the children and owns the output, until a limit is reached, the window is closed, or
/// SIGINT or SIGTERM comes. If a child dies, it takes the picture down and fails. On the virtual
/// clock the signal reader is stepped in this process, and with no limit the run ends with its
/// replays. The calling process must have no other thread.
Result<Ending> supervise(const Workload& workload, const SupervisorSettings& settings);

}  // namespace steadylight::guard
