#include <algorithm>
#include <cmath>

#include "base/check.h"
#include "signals/expression/program.h"

namespace steadylight::signals {
namespace {

using Operands = std::array<Value, 3>;
using Cell = ExpressionState::Cell;

constexpr Value truth(bool holds) {
  return Value::of(holds ? 1 : 0);
}

constexpr bool is_false(const Value& value) {
  return value.has_data && value.number == 0;
}

Duration milliseconds(const Value& count) {
  return from_seconds(count.number / 1000);
}

/// Not finite where there is no answer.
double calculate(const Node& node, double a, double b, double c) {
  // clang-format off
  switch (node.op) {
    case Op::Convert: return node.conversion(a);
    case Op::Truth: return a != 0;
    case Op::Not: return a == 0;
    case Op::Negate: return -a;
    case Op::Abs: return std::abs(a);
    case Op::Floor: return std::floor(a);
    case Op::Ceil: return std::ceil(a);
    case Op::Round: return std::round(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::Remainder: return std::fmod(a, b);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Clamp: return std::min(std::max(a, b), c);
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Greater: return a > b;
    case Op::GreaterEqual: return a >= b;
    default: SL_CHECK(node.op == Op::Equal); return a == b;
  }
  // clang-format on
}

Value hysteresis(const Operands& in, Cell& cell) {
  const double sign = in[1].number >= in[2].number ? 1 : -1;
  const double level = sign * in[0].number;
  cell.output = level >= sign * in[1].number || (cell.output && level > sign * in[2].number);
  return truth(cell.output);
}

Value latch(const Value& set, const Value& reset, Cell& cell) {
  cell.output = set.is_true() || (cell.output && !reset.is_true());
  return cell.output ? truth(true) : set;
}

class Evaluation {
 public:
  Evaluation(const Program& program, std::span<const Value> values, Instant now,
             ExpressionState& state)
      : program_(program), values_(values), now_(now), state_(state) {}

  /// Visits every operand, needed or not, so that each delay and latch sees all of its input.
  Value of(NodeIndex index) {
    const Node& node = program_.nodes[index];
    if (node.op == Op::Signal) return values_[node.slot];
    if (node.op == Op::Number) return Value::of(node.number);
    if (node.op == Op::Text) return Value::of_text(node.text);
    Operands in;
    bool complete = true;
    for (std::size_t i = 0; i < node.operand_count; ++i) {
      in[i] = of(node.operands[i]);
      complete = complete && in[i].has_data;
    }
    return combine(node, in, complete);
  }

 private:
  Value combine(const Node& node, const Operands& in, bool complete) {
    switch (node.op) {
      case Op::And:
        if (is_false(in[0]) || is_false(in[1])) return truth(false);
        return complete ? truth(true) : Value{};
      case Op::Or:
        if (in[0].is_true() || in[1].is_true()) return truth(true);
        return complete ? truth(false) : Value{};
      case Op::Choose:
        return in[0].has_data ? in[in[0].is_true() ? 1 : 2] : Value{};
      case Op::HasData:
        return truth(complete);
      case Op::OrElse:
        return in[in[0].has_data ? 0 : 1];
      case Op::Latch:
        return latch(in[0], in[1], state_.cells[node.slot]);
      case Op::Hysteresis:
        return complete ? hysteresis(in, state_.cells[node.slot]) : Value{};
      case Op::Delay:
      case Op::Blink:
        return timed(node, in);
      case Op::Label:
        return in[0].text.empty() ? Value{} : Value::of_text(in[0].text);
      case Op::SameText:
        return complete ? truth(in[0].text == in[1].text) : Value{};
      default:
        const double number = calculate(node, in[0].number, in[1].number, in[2].number);
        // Adding 0 turns -0 into 0, which would else be shown with its sign.
        return complete && std::isfinite(number) ? Value::of(number + 0.0) : Value{};
    }
  }

  Value timed(const Node& node, const Operands& in) {
    Cell& cell = state_.cells[node.slot];
    if (!in[0].has_data) {
      cell = {};
      return {};
    }
    if (!cell.known || cell.input != in[0].is_true())
      cell = {true, in[0].is_true(), cell.output, now_};
    return truth(node.op == Op::Delay ? delay(cell, milliseconds(in[cell.input ? 1 : 2]))
                                      : cell.input && blink(cell.since, milliseconds(in[1]) / 2));
  }

  bool delay(Cell& cell, Duration wait) {
    if (now_ >= cell.since + wait) cell.output = cell.input;
    if (cell.output != cell.input) changes_at(cell.since + wait);
    return cell.output;
  }

  bool blink(Instant since, Duration half) {
    const auto halves = std::max(now_ - since, Duration(0)) / half;
    changes_at(since + (halves + 1) * half);
    return halves % 2 == 0;
  }

  void changes_at(Instant time) {
    state_.next_change = std::min(time, state_.next_change.value_or(time));
  }

  const Program& program_;
  std::span<const Value> values_;
  Instant now_;
  ExpressionState& state_;
};

}  // namespace

ValueType Expression::type() const {
  return program_->nodes[program_->root].type;
}

const std::string& Expression::unit() const {
  return program_->nodes[program_->root].unit;
}

std::span<const SignalId> Expression::inputs() const {
  return program_->inputs;
}

std::span<const Label> Expression::labels() const {
  return program_->labels;
}

ExpressionState Expression::new_state() const {
  return {.cells = std::vector<Cell>(program_->cell_count)};
}

Value Expression::evaluate(std::span<const Value> values, Instant now,
                           ExpressionState& state) const {
  SL_CHECK(state.cells.size() == program_->cell_count);
  state.next_change.reset();
  return Evaluation(*program_, values, now, state).of(program_->root);
}

}  // namespace steadylight::signals
