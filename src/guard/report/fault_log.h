#pragma once

#include <functional>
#include <map>
#include <string>

#include "guard/report/status_board.h"

namespace steadylight::guard {

struct Fault {
  /// Of the process that is to blame, as in `status`.
  std::string role;
  std::string text;
  /// On the run's clock.
  Instant time;
};

/// The one place where the supervisor notes that something went wrong.
class FaultLog {
 public:
  using Listener = std::function<void(const Fault&)>;

  FaultLog(StatusBoard board, Listener listener)
      : board_(std::move(board)), listener_(std::move(listener)) {}

  /// Counts it in `status`, logs it, and tells the listener. A fault that keeps coming back is
  /// only counted.
  void note(const Fault& fault);

 private:
  StatusBoard board_;
  Listener listener_;
  std::map<std::string, Fault> last_by_role_;
};

}  // namespace steadylight::guard
