#pragma once

#include <span>
#include <string>
#include <vector>

#include "signals/table/table.h"
#include "steadylight/base/owned_fd.h"

namespace steadylight::signals {

/// One thread's copy of the signals that it watches. Values stand still between updates, and start
/// as no data. Of several changes between two updates it sees the newest.
class SignalView {
 public:
  /// Takes over from an earlier view of `viewer`, as after a restart. `watched` may repeat ids.
  static Result<SignalView> open(const SignalTable& table, Viewer viewer,
                                 std::span<const SignalId> watched);

  /// Readable when update() is due: a watched value changed or timed out, even if the reader has
  /// hung or died. Values that arrive unchanged leave it quiet. Needs Timing::RealTime.
  int wake_fd() const { return wake_.get(); }

  /// Returns the signals whose value changed, or became no data, by `now`. Quiets wake_fd().
  /// Allocates nothing, and its work follows the changes. Call it once after open().
  std::span<const SignalId> update(Instant now);

  /// By SignalId. Texts are valid until the next update().
  std::span<const Value> values() const { return values_; }
  const Value& operator[](SignalId id) const { return values_[index_of(id)]; }
  /// When the value held had arrived, for measuring latency.
  Instant arrival(SignalId id) const { return arrivals_[index_of(id)]; }

 private:
  SignalView(SignalTable table, Viewer viewer, std::span<const SignalId> watched);

  /// Returns whether the timer was due.
  bool quiet_wake_fd() const;
  /// Copies one signal, and returns its deadline.
  Instant refresh(SignalId id, Instant now);
  void refresh_all(Instant now);

  SignalTable table_;
  Viewer viewer_;
  OwnedFd wake_;
  std::vector<SignalId> watched_;
  std::vector<SignalId> marked_;
  std::vector<SignalId> changed_;
  std::vector<bool> is_changed_;
  std::vector<Value> values_;
  std::vector<Instant> arrivals_;
  std::vector<std::string> texts_;
  /// No value held can time out before this.
  Instant earliest_deadline_ = Instant::min();
};

}  // namespace steadylight::signals
