#pragma once

#include <optional>

#include "guard/crew/crew_context.h"
#include "guard/crew/workload.h"

namespace steadylight::guard {

/// Has the safe screen's pictures drawn by a child that then ends, and keeps them out of the
/// supervisor's heap until they are needed.
class SafeScreenSource {
 public:
  /// Borrows both, and starts nothing.
  SafeScreenSource(CrewContext& context, const Workload& workload);
  ~SafeScreenSource() { dismiss(); }

  /// Only the first call does anything.
  void prepare();
  /// After a SIGCHLD.
  void reap();
  void dismiss() const;

  /// Never Shown.
  SafeScreenState state() const { return state_; }
  /// Once it is Ready.
  Result<SafeDisplay> read(std::size_t display) const;

 private:
  Result<> start_child();
  void give_up(const std::string& cause);

  CrewContext& context_;
  const Workload& workload_;
  SafeScreenState state_ = SafeScreenState::Preparing;
  OwnedFd file_;
  std::optional<Child> child_;
};

}  // namespace steadylight::guard
