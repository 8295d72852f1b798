#include "guard/report/fault_log.h"

#include "base/log.h"

namespace steadylight::guard {

void FaultLog::note(const Fault& fault) {
  constexpr Duration kRepeatWindow = std::chrono::seconds(5);
  board_.note_fault(fault.text, fault.time);
  const Fault last = std::exchange(last_by_role_[fault.role], fault);
  if (last.text == fault.text && fault.time < last.time + kRepeatWindow) return;
  log_warning("{}", fault.text);
  if (listener_) listener_(fault);
}

}  // namespace steadylight::guard
