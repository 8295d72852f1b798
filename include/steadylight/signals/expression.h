#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"
#include "steadylight/signals/catalogue.h"
#include "steadylight/signals/value.h"

namespace steadylight::signals {

struct Program;

/// What one evaluator of an Expression remembers, for hysteresis, delay and latch.
struct ExpressionState {
  struct Cell {
    bool known = false;
    bool input = false;
    bool output = false;
    Instant since;
  };
  std::vector<Cell> cells;
  /// When the value can next change with no new input: evaluate again then.
  std::optional<Instant> next_change;
};

/// What the user of an expression needs of it.
struct Wanted {
  /// A bare signal can be taken as a Boolean (not 0), and one with labels as a Text.
  std::optional<ValueType> type;
  /// A Number is converted to this unit.
  std::string unit;
};

/// A checked rule over signals. It never changes, and copies share it.
class Expression {
 public:
  /// `text` may be just a signal's name, whatever its characters. An error gives the column.
  static Result<Expression> compile(std::string_view text, const Catalogue& catalogue,
                                    const Wanted& wanted = {});

  ValueType type() const;
  /// Empty if unknown.
  const std::string& unit() const;
  /// Each signal that it reads, once.
  std::span<const SignalId> inputs() const;
  /// The value table, if this is a bare signal.
  std::span<const Label> labels() const;

  ExpressionState new_state() const;
  /// `values` is SignalView::values(). Call it whenever an input has changed, and at
  /// `state.next_change`. Allocates nothing. Text is borrowed from this or from `values`.
  Value evaluate(std::span<const Value> values, Instant now, ExpressionState& state) const;

 private:
  explicit Expression(std::shared_ptr<const Program> program) : program_(std::move(program)) {}

  std::shared_ptr<const Program> program_;
};

}  // namespace steadylight::signals
