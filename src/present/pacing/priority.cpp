#include "steadylight/present/priority.h"

#include <sched.h>

#include <cerrno>

namespace steadylight::present {

Result<> set_real_time_priority(int priority, int thread_id) {
  const sched_param parameters{.sched_priority = priority};
  if (sched_setscheduler(thread_id, SCHED_FIFO | SCHED_RESET_ON_FORK, &parameters) == 0) return {};
  if (errno != EPERM) return fail_errno(fmt::format("real-time priority {}", priority));
  return fail("real-time priority {0} is not allowed; grant CAP_SYS_NICE or set LimitRTPRIO={0}",
              priority);
}

}  // namespace steadylight::present
