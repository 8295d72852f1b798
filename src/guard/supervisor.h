#pragma once

#include <memory>
#include <optional>

#include "guard/crew/crew.h"
#include "guard/supervise.h"
#include "guard/warden/warden.h"

namespace steadylight::guard {

/// What the real-time loop and the lockstep loop share: the crew, the output, and one sleep for
/// all of them.
class Supervisor {
 public:
  Supervisor(const SupervisorSettings& settings, const StatusBoard& board, Instant start);
  ~Supervisor() { dismiss(); }

  /// Loads the app and opens the output. Unless the Ending has an error, or is_over(), there then
  /// is a loop() and a warden().
  Result<Ending> start(Workload workload);

  const SupervisorSettings& settings() const { return settings_; }
  CrewContext& context() { return context_; }
  Instant start_time() const { return start_; }
  Crew& crew() { return *crew_; }
  OutputLoop& loop() { return *loop_; }
  Warden& warden() { return *warden_; }
  bool is_over() const { return stopping_ || (loop_ && loop_->closed()); }
  /// How many answers the renderers have given.
  std::int64_t answers() const { return answers_; }

  /// Restarts what is due, and adds to `polls` what wait() needs.
  void tend(Instant now, PollSet& polls);
  /// Sleeps, and then deals with the children, their frames and the output.
  Result<> wait(PollSet& polls);
  Result<> tend_and_wait();
  /// Tells all children to end, and does not wait.
  void dismiss();

  Result<std::unique_ptr<Crew>> hire(Workload workload);
  /// Ends the crew that runs, and gives the displays to `crew`, which has loaded.
  Result<> hand_over_to(std::unique_ptr<Crew> crew);

 private:
  void give_displays_to_crew();
  void raise_priority();
  Result<> take_flip(std::size_t display, const Flip& flip);

  const SupervisorSettings& settings_;
  Instant start_;
  CrewContext context_;
  std::optional<KeptProcess> buffers_;
  std::unique_ptr<Crew> crew_;
  /// After the crew, so that the picture goes first, however long that takes to end.
  std::unique_ptr<OutputLoop> loop_;
  std::optional<Warden> warden_;
  std::int64_t answers_ = 0;
  bool stopping_ = false;
};

Result<> run_in_real_time(Supervisor& supervisor);
Result<> run_in_lockstep(Supervisor& supervisor);

}  // namespace steadylight::guard
