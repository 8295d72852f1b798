#pragma once

#include <optional>

#include "steadylight/base/clock.h"

namespace steadylight::signals {

/// The default timeout of a signal with this period.
Duration timeout_for(Duration period);

/// Learns a signal's period from its arrivals, and is misled by neither a burst nor a dropout.
class Cadence {
 public:
  /// Times must not go back.
  void observe(Instant arrival);
  Duration timeout() const;

 private:
  void adopt(Duration period, Instant now);

  std::optional<Instant> first_;
  Instant last_;
  Duration period_{};
  /// When a gap of about `period_` last ended.
  Instant period_seen_;
  /// The longest gap of the last moments.
  Duration recent_gap_{};
  Instant recent_gap_end_;
};

}  // namespace steadylight::signals
