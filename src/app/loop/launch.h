#pragma once

#include "guard/supervise.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// Called in the supervisor's process for each picture that reaches the first display.
using FlipObserver = std::function<void(const present::Display&, const guard::Flip&)>;

/// As run(), but it tells apart the two ways in which nothing comes to be shown.
Result<guard::Ending> launch(const Definition& definition, const RunOptions& options,
                             const FlipObserver& observer = {});

/// Either way is a failure.
Result<> result_of(const guard::Ending& ending);

}  // namespace steadylight::app
