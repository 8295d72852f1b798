#pragma once

#include <memory>

#include "signals/plan.h"
#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"
#include "steadylight/signals/value.h"

namespace steadylight::signals {

class SharedTable;

/// On the virtual clock nothing is woken, and the table makes no system calls.
enum class Timing : std::uint8_t { RealTime, Virtual };

/// Who looks at the table. Each has its own set of changes, and one SignalView at a time.
enum class Viewer : std::uint8_t {
  Renderer,
  SecondRenderer,  ///< Each display has a renderer of its own.
  ThirdRenderer,
  FourthRenderer,
  Monitor,
  Supervisor,
  Panels,
};

constexpr Viewer renderer_viewer(std::size_t display) {
  return static_cast<Viewer>(static_cast<std::size_t>(Viewer::Renderer) + display);
}

/// The latest value of each signal and its times, in memory that forked children share. Nobody
/// takes a lock, and a writer that is killed mid-write leaves the earlier value whole. Create it
/// before any fork. Copies are the same table.
class SignalTable {
 public:
  static Result<SignalTable> create(const SignalPlan& plan, Timing timing);

  /// Writes a signal that is `set_by_app`, from one thread at a time. A long text is cut.
  void set(SignalId id, const Value& value, Instant now) const;

  const SignalPlan& plan() const { return plan_; }
  SharedTable& shared() const { return *shared_; }

 private:
  SignalPlan plan_;
  std::shared_ptr<SharedTable> shared_;
};

}  // namespace steadylight::signals
