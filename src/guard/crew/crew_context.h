#pragma once

#include <csignal>
#include <optional>

#include "base/doorbell.h"
#include "guard/process/child.h"
#include "guard/process/signal_fd.h"
#include "guard/report/fault_log.h"

namespace steadylight::guard {

/// What all that keep a process running have in common.
struct CrewContext {
  /// Notes the end of a process. If the run cannot go on after it, sets `fatal` instead.
  void note_end(const std::string& role, const Fate& fate, bool may_fail) {
    board.note_end(role);
    if (strict && !may_fail && fate.is_own_doing()) {
      fatal = Error{fate.text};
    } else {
      faults.note({role, fate.text, now()});
    }
  }

  /// On the run's clock.
  Instant now() const { return virtual_now.value_or(monotonic_now()); }
  bool lockstep() const { return virtual_now.has_value(); }

  StatusBoard board;
  FaultLog faults;
  std::optional<Instant> virtual_now;
  /// A process that fails by itself ends the run.
  bool strict = true;
  std::optional<Error> fatal;
  /// Of the threads that draw; 0 is none.
  int priority = 0;
  SignalFd stop{SIGINT, SIGTERM};
  SignalFd child_news{SIGCHLD};
  /// For every Pulse.
  Doorbell bell;
};

}  // namespace steadylight::guard
