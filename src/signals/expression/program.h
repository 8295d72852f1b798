#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "steadylight/signals/expression.h"
#include "steadylight/signals/units.h"

namespace steadylight::signals {

enum class Op : std::uint8_t {
  Number,
  Text,
  Signal,
  // These have no data if an operand has none.
  Convert,
  Truth,
  Label,
  Not,
  Negate,
  Abs,
  Floor,
  Ceil,
  Round,
  Sqrt,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Min,
  Max,
  Clamp,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  SameText,
  // These may not need every operand.
  And,
  Or,
  Choose,
  HasData,
  OrElse,
  // These remember.
  Hysteresis,
  Delay,
  Latch,
  Blink,
};

using NodeIndex = std::uint16_t;

struct Node {
  Op op = Op::Number;
  ValueType type = ValueType::Number;
  std::uint8_t operand_count = 0;
  std::array<NodeIndex, 3> operands{};
  /// The signal, or the cell of the state.
  std::uint32_t slot = 0;
  double number = 0;
  Conversion conversion;
  std::string text;
  std::string unit;
};

/// A checked expression, as a tree.
struct Program {
  std::vector<Node> nodes;
  NodeIndex root = 0;
  std::uint32_t cell_count = 0;
  std::vector<SignalId> inputs;
  std::vector<Label> labels;
};

}  // namespace steadylight::signals
