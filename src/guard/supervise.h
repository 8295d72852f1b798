#pragma once

#include <functional>
#include <optional>
#include <string>

#include "guard/crew/workload.h"
#include "guard/display/output_loop.h"
#include "guard/report/fault_log.h"
#include "guard/report/watchdogs.h"
#include "signals/socket/listener.h"

namespace steadylight::guard {

struct SupervisorSettings {
  OutputLoopSettings display;
  /// Time is virtual, and each frame is made once the display has taken the one before.
  bool lockstep = false;
  /// In lockstep, keeps the last picture until it is told to stop.
  bool hold = false;
  /// Once the app has loaded, no child's failure ends the run, even before the first frame.
  bool service = false;
  /// Of the threads that draw and commit; 0 is none. By default KMS gets one, if that is allowed.
  std::optional<int> priority;
  /// Counts refreshes from the first frame.
  std::optional<std::int64_t> frames;
  std::optional<double> seconds;
  /// Answers `status` and `signal` if given.
  const signals::Listener* listener = nullptr;
  /// They are fed for as long as flips complete.
  Watchdogs* watchdogs = nullptr;
  /// The body of the buffer service, if the app has one. It outlives a reload.
  std::function<Result<>()> buffer_service;
  /// When `reload_fd` is readable, `reload` may give a new version. It replaces the one that runs
  /// once it has loaded; if that fails, the error is logged and nothing changes.
  int reload_fd = -1;
  std::function<std::optional<Result<Workload>>(const signals::SignalTable& running)> reload;
  /// Called for each frame that has reached the first display.
  std::function<Result<>(const present::Display&, const Flip&)> on_shown;
  /// Called for each fault that is logged. It must not block.
  FaultLog::Listener on_fault;
  /// Called once at a good end, while the display still has its last picture.
  std::function<Result<>(const present::Display&, Instant)> on_end;
};

/// With either error, nothing was shown.
struct Ending {
  /// Why the output could not be opened.
  std::optional<Error> no_display;
  /// Why the app could not be loaded.
  std::optional<Error> refusal;
};

/// Owns the output and keeps the children running, until a limit is reached, the window is closed,
/// or SIGINT or SIGTERM comes. On the virtual clock the signal reader is stepped in this process,
/// a child that fails by itself ends the run, and with no limit the run ends with its replays. The
/// calling process must have no other thread.
Result<Ending> supervise(Workload workload, const SupervisorSettings& settings);

}  // namespace steadylight::guard
