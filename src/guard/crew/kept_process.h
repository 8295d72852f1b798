#pragma once

#include <memory>
#include <optional>

#include "guard/crew/crew_context.h"
#include "guard/crew/workload.h"
#include "guard/process/backoff.h"

namespace steadylight::guard {

/// Keeps one child running: starts it again when it ends, is stopped or hangs.
class KeptProcess {
 public:
  /// Work that takes longer is a hang.
  static constexpr Duration kPatience = std::chrono::seconds(2);

  /// Starts nothing. Without a `pulse`, it cannot tell a hang.
  KeptProcess(CrewContext& context, Service service, std::shared_ptr<Pulse> pulse = nullptr)
      : context_(context), service_(std::move(service)), pulse_(std::move(pulse)) {}

  bool is_due_to_start(Instant now) const { return !child_ && now >= start_due_; }
  /// Starts it or kills it if that is due. Call it before each sleep.
  void tend(Instant now, PollSet& polls);
  /// After a SIGCHLD.
  void reap(Instant now);
  /// Does not wait for its end, as the destructor does.
  void dismiss(int signal) const;

 private:
  void start(Instant now);
  void watch(Instant now, PollSet& polls);
  void note_end(const Fate& fate, Instant now);

  CrewContext& context_;
  Service service_;
  std::shared_ptr<Pulse> pulse_;
  std::optional<Child> child_;
  Instant started_;
  Instant start_due_ = Instant::min();
  Backoff backoff_;
  /// When it was first seen to be behind. The wait counts from then, since the supervisor may have
  /// been held up with it.
  Instant behind_since_ = Instant::max();
};

}  // namespace steadylight::guard
