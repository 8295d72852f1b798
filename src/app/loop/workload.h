#pragma once

#include "app/logic/values.h"
#include "app/record/fault_recorder.h"
#include "guard/crew/workload.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// Loads the app's sources, and makes a table in which its values have started from `held`.
Result<signals::SignalTable> make_table(const AppSpec& app, signals::Timing timing,
                                        const HeldValues& held);

/// Empty if the run is to store nothing.
std::string state_folder_of(const AppSpec& app, const RunOptions& options);

/// The app as the supervisor runs it. Borrows `definition`. `carried` wins over what is stored.
Result<guard::Workload> make_workload(const AppSpec& app, const Definition& definition,
                                      const RunOptions& options, HeldValues carried,
                                      FaultRecorder& recorder);

}  // namespace steadylight::app
