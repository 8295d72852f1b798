#pragma once

#include "app/spec/app_spec.h"
#include "guard/display/output_loop.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// `run --replay`: prints the record, and shows its frames from this process. `displays` are the
/// app's.
Result<> play_fault_record(const AppSpec& app, const Definition& definition,
                           const RunOptions& options, guard::OutputLoopSettings displays);

}  // namespace steadylight::app
