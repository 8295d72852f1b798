#pragma once

#include "guard/supervise.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// As run(), but it tells apart the two ways in which nothing comes to be shown.
Result<guard::Ending> launch(const Definition& definition, const RunOptions& options);

}  // namespace steadylight::app
