#pragma once

#include "app/logic/values.h"
#include "guard/supervisor.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// Loads the app's sources, and makes a table in which its values have started from `held`.
Result<signals::SignalTable> make_table(const AppSpec& app, signals::Timing timing,
                                        const HeldValues& held);

/// As run(), but a missing display is no failure.
Result<guard::Ending> launch(const Definition& definition, const RunOptions& options);

}  // namespace steadylight::app
