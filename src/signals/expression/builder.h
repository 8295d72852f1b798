#pragma once

#include <span>
#include <string_view>

#include "signals/expression/program.h"

namespace steadylight::signals {

/// Makes a Program from the leaves up, and checks its types, units and labels.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Catalogue& catalogue) : catalogue_(catalogue) {}

  NodeIndex number(double value, ValueType type = ValueType::Number);
  NodeIndex text(std::string_view value);
  Result<NodeIndex> signal(std::string_view name);
  /// `name` is a function's, or an operator: "+", "<=", "and", "not", "?:".
  Result<NodeIndex> call(std::string_view name, std::vector<NodeIndex> operands);

  Result<Program> finish(NodeIndex root, const Wanted& wanted);

 private:
  NodeIndex add(Node node);
  NodeIndex add(Op op, ValueType type, const std::vector<NodeIndex>& operands,
                std::string unit = "");
  const Node& at(NodeIndex index) const { return program_.nodes[index]; }
  const SignalInfo* bare_signal(NodeIndex index) const;

  Result<NodeIndex> as_type(NodeIndex index, ValueType type);
  Result<NodeIndex> in_unit(NodeIndex index, const std::string& unit);
  /// Converts all to the unit of the first that has one, and returns that unit.
  Result<std::string> share_unit(std::span<NodeIndex> operands);
  /// Gives both one type, and returns it.
  Result<ValueType> share_type(NodeIndex& first, NodeIndex& second);
  Result<> check_operands(std::string_view signature, std::vector<NodeIndex>& operands);
  Result<NodeIndex> equality(NodeIndex left, NodeIndex right);
  Result<NodeIndex> choice(Op op, std::vector<NodeIndex> operands);
  Result<NodeIndex> arithmetic(Op op, ValueType type, std::vector<NodeIndex> operands);

  const Catalogue& catalogue_;
  Program program_;
};

}  // namespace steadylight::signals
