#pragma once

#include <optional>
#include <span>
#include <vector>

#include "steadylight/guard/telltale_rule.h"
#include "steadylight/signals/expression.h"

namespace steadylight::guard {

struct LampState {
  bool lit = false;
  /// When it can change with no new input.
  Instant next_change = Instant::max();
};

/// Evaluates one rule. Blinking follows the clock alone, so that all lamps of one period, and all
/// processes, are in step.
class Telltale {
 public:
  static Result<Telltale> compile(const TelltaleRule& rule, const BulbCheck& check,
                                  const signals::Catalogue& catalogue);

  std::vector<signals::SignalId> inputs() const;
  /// Call it at the start, whenever an input has changed, and at `next_change`.
  LampState evaluate(std::span<const signals::Value> values, Instant now);

 private:
  struct Condition {
    signals::Expression expression;
    signals::ExpressionState state;
  };

  Telltale() = default;
  void follow_ignition(const signals::Value& ignition, Instant now);

  TelltaleKind kind_ = TelltaleKind::Warning;
  Duration half_period_{};
  Duration check_length_{};
  std::optional<Condition> lit_;
  std::optional<Condition> blinking_;
  std::optional<Condition> ignition_;
  bool ignition_on_ = false;
  Instant check_end_ = Instant::min();
};

}  // namespace steadylight::guard
