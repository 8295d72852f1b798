#include "signals/table/table.h"

#include "base/check.h"
#include "signals/table/feed.h"
#include "signals/wiring.h"

namespace steadylight::signals {

Result<SignalTable> SignalTable::create(const SignalPlan& plan, Timing timing) {
  SignalTable table;
  table.plan_ = plan;
  SL_TRY_ASSIGN(table.shared_, SharedTable::create(plan.catalogue().size(), timing));
  return table;
}

void SignalTable::set(SignalId id, const Value& value, Instant now) const {
  SL_CHECK(plan_.wiring().intake(id).set_by_app);
  const Sample sample{storable(value, plan_.catalogue()[id].type), now};
  shared_->ring(shared_->mark(id, shared_->write(id, sample)));
}

}  // namespace steadylight::signals
