#pragma once

#include "steadylight/base/result.h"

namespace steadylight::present {

/// Puts the calling thread under SCHED_FIFO at `priority`, from 1 to 99. Threads and processes that
/// it starts later do not inherit that.
Result<> set_real_time_priority(int priority);

}  // namespace steadylight::present
