#pragma once

#include "steadylight/base/result.h"

namespace steadylight::present {

/// Puts a thread, by default the calling one, under SCHED_FIFO at `priority`, from 1 to 99. Threads
/// and processes that it starts later do not inherit that.
Result<> set_real_time_priority(int priority, int thread_id = 0);

}  // namespace steadylight::present
