#include "guard/supervise.h"

#include "guard/supervisor.h"

namespace steadylight::guard {

Result<Ending> supervise(Workload workload, const SupervisorSettings& settings) {
  const Instant start = settings.lockstep ? Instant() : monotonic_now();
  SL_TRY_ASSIGN(const StatusBoard board, StatusBoard::create(start));
  Supervisor supervisor(settings, board, start);
  SL_TRY_ASSIGN(Ending ending, supervisor.start(std::move(workload)));
  if (ending.no_display || ending.refusal || supervisor.is_over()) return ending;

  Result<> ran = settings.lockstep ? run_in_lockstep(supervisor) : run_in_real_time(supervisor);
  SL_TRY(supervisor.loop().finish());
  SL_TRY(std::move(ran));
  if (auto refusal = supervisor.crew().refusal()) return Ending{.refusal = std::move(refusal)};
  supervisor.dismiss();
  present::Output& output = supervisor.loop().output();
  SL_TRY(settings.on_end(output.display(0), output.now()));
  return Ending{};
}

}  // namespace steadylight::guard
