#pragma once

#include <memory>

#include "steadylight/base/result.h"
#include "steadylight/signals/catalogue.h"
#include "steadylight/signals/config.h"

namespace steadylight::signals {

struct Wiring;

/// A checked configuration: the signals, and what feeds each. Load it before any fork. It never
/// changes, and copies share it.
class SignalPlan {
 public:
  /// Reads the DBCs and CSVs, and the start of each candump log. Opens no bus. The error has a line
  /// for each wrong entry.
  static Result<SignalPlan> load(const SignalsConfig& config);

  /// Reads the candump logs to their ends, and fails at the first bad line. For `check`: a
  /// running app warns of such a line when it gets there.
  Result<> check_logs() const;

  const Catalogue& catalogue() const;
  const Wiring& wiring() const { return *wiring_; }

 private:
  std::shared_ptr<const Wiring> wiring_;
};

}  // namespace steadylight::signals
