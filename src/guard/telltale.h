#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "steadylight/guard/telltale_rule.h"
#include "steadylight/signals/expression.h"

namespace steadylight::guard {

/// Of one display. The limit counts each node of a rule that picks several.
inline constexpr std::size_t kMaxLamps = 512;

struct Lamp {
  /// For messages.
  std::string name;
  TelltaleRule rule;
};

/// The telltales of one display. All processes know a lamp by its place in the list.
struct LampRules {
  std::vector<Lamp> lamps;
  BulbCheck bulb_check;
};

struct LampState {
  bool lit = false;
  /// When it can change with no new input.
  Instant next_change = Instant::max();
};

/// All that a Telltale remembers of the past, as plain bytes for another process.
struct TelltaleMemory {
  /// One for each hysteresis, delay, latch and blink of the rule.
  std::array<signals::ExpressionState::Cell, 24> cells{};
  Instant check_end = Instant::min();
  bool ignition_on = false;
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

  TelltaleMemory memory() const;
  /// Goes on from where another evaluator of the same rule was.
  void recall(const TelltaleMemory& memory);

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
