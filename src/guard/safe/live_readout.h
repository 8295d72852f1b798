#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "guard/safe/safe_screen.h"

namespace steadylight::guard {

/// Works out the text of the speed or the gear.
class LiveReadout {
 public:
  /// Borrows `readout`.
  static Result<LiveReadout> compile(const Readout& readout, const signals::Catalogue& catalogue);

  struct Reading {
    /// Empty with no data.
    std::string text;
    std::string unit;

    bool operator==(const Reading&) const = default;
  };

  void add_inputs(std::vector<signals::SignalId>& ids) const;
  /// Brings `next_change` forward to when the reading can change with no new input.
  Reading read(std::span<const signals::Value> values, Instant now, Instant& next_change);

 private:
  struct Formula {
    signals::Expression expression;
    signals::ExpressionState state;
  };

  explicit LiveReadout(const Readout& readout) : readout_(&readout) {}

  const Readout* readout_;
  /// What picks the wording, what picks the unit, and then each wording's value in each unit.
  std::vector<std::optional<Formula>> formulas_;
};

}  // namespace steadylight::guard
