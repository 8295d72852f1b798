#include "signals/expression/builder.h"

#include <algorithm>

#include "base/nearest_name.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr double kLongestWaitMs = 24 * 3600 * 1000;

struct Function {
  std::string_view name;
  /// A letter for each operand: number, boolean, text, quoted text, milliseconds or any.
  std::string_view signature;
  Op op;
  ValueType type = ValueType::Number;
};

constexpr ValueType kBoolean = ValueType::Boolean;

constexpr Function kFunctions[] = {
    {"+", "nn", Op::Add},
    {"-", "nn", Op::Subtract},
    {"-", "n", Op::Negate},
    {"*", "nn", Op::Multiply},
    {"/", "nn", Op::Divide},
    {"%", "nn", Op::Remainder},
    {"<", "nn", Op::Less, kBoolean},
    {"<=", "nn", Op::LessEqual, kBoolean},
    {">", "nn", Op::Greater, kBoolean},
    {">=", "nn", Op::GreaterEqual, kBoolean},
    {"==", "aa", Op::Equal, kBoolean},
    {"!=", "aa", Op::Equal, kBoolean},
    {"and", "bb", Op::And, kBoolean},
    {"or", "bb", Op::Or, kBoolean},
    {"not", "b", Op::Not, kBoolean},
    {"?:", "baa", Op::Choose},
    {"abs", "n", Op::Abs},
    {"floor", "n", Op::Floor},
    {"ceil", "n", Op::Ceil},
    {"round", "n", Op::Round},
    {"sqrt", "n", Op::Sqrt},
    {"min", "nn", Op::Min},
    {"max", "nn", Op::Max},
    {"clamp", "nnn", Op::Clamp},
    {"convert", "nq", Op::Convert},
    {"label", "t", Op::Label},
    {"has_data", "a", Op::HasData, kBoolean},
    {"or_else", "aa", Op::OrElse},
    {"hysteresis", "nnn", Op::Hysteresis, kBoolean},
    {"delay", "bm", Op::Delay, kBoolean},
    {"delay", "bmm", Op::Delay, kBoolean},
    {"latch", "bb", Op::Latch, kBoolean},
    {"blink", "bm", Op::Blink, kBoolean},
};

Result<Function> find_function(std::string_view name, std::size_t operand_count) {
  std::string counts;
  for (const Function& function : kFunctions) {
    if (function.name != name) continue;
    if (function.signature.size() == operand_count) return function;
    counts += fmt::format("{}{}", counts.empty() ? "" : " or ", function.signature.size());
  }
  if (!counts.empty()) return fail("'{}' takes {} arguments, not {}", name, counts, operand_count);
  std::vector<std::string> names;
  for (const Function& function : kFunctions)
    if (is_word_letter(function.name.front())) names.emplace_back(function.name);
  return fail("unknown function '{}'{}", name, nearest_name_hint(name, names));
}

std::string_view type_name(ValueType type) {
  if (type == ValueType::Number) return "a number";
  return type == ValueType::Text ? "a text" : "a condition";
}

/// Whether zero of this unit is not zero of the others, so that differences convert another way.
bool is_temperature(std::string_view unit) {
  return !unit.empty() && find_conversion(unit, "celsius").has_value();
}

}  // namespace

NodeIndex ProgramBuilder::add(Node node) {
  program_.nodes.push_back(std::move(node));
  return static_cast<NodeIndex>(program_.nodes.size() - 1);
}

NodeIndex ProgramBuilder::add(Op op, ValueType type, const std::vector<NodeIndex>& operands,
                              std::string unit) {
  Node node{.op = op, .type = type, .unit = std::move(unit)};
  for (const NodeIndex operand : operands) node.operands.at(node.operand_count++) = operand;
  if (op >= Op::Hysteresis) node.slot = program_.cell_count++;
  return add(std::move(node));
}

NodeIndex ProgramBuilder::number(double value, ValueType type) {
  return add({.op = Op::Number, .type = type, .number = value});
}

NodeIndex ProgramBuilder::text(std::string_view value) {
  return add({.op = Op::Text, .type = ValueType::Text, .text = std::string(value)});
}

Result<NodeIndex> ProgramBuilder::signal(std::string_view name) {
  SL_TRY_ASSIGN(const SignalId id, catalogue_.require(name));
  if (std::count(program_.inputs.begin(), program_.inputs.end(), id) == 0)
    program_.inputs.push_back(id);
  return add({.op = Op::Signal,
              .type = catalogue_[id].type,
              .slot = static_cast<std::uint32_t>(id),
              .unit = catalogue_[id].unit});
}

const SignalInfo* ProgramBuilder::bare_signal(NodeIndex index) const {
  return at(index).op == Op::Signal ? &catalogue_[SignalId{at(index).slot}] : nullptr;
}

Result<NodeIndex> ProgramBuilder::as_type(NodeIndex index, ValueType type) {
  const ValueType found = at(index).type;
  if (found == type) return index;
  const SignalInfo* info = bare_signal(index);
  if (info == nullptr)
    return fail("{} is needed, but this is {}", type_name(type), type_name(found));
  if (found == ValueType::Number && type == kBoolean) return add(Op::Truth, type, {index});
  if (found == ValueType::Number && !info->labels.empty()) return add(Op::Label, type, {index});
  return fail("{} is needed, but '{}' is {}{}", type_name(type), info->name, type_name(found),
              info->why_text.empty() ? "" : " (" + info->why_text + ")");
}

Result<NodeIndex> ProgramBuilder::in_unit(NodeIndex index, const std::string& unit) {
  if (at(index).unit.empty()) {
    const SignalInfo* info = bare_signal(index);
    if (info == nullptr) return fail("cannot convert to '{}': the value has no unit", unit);
    return fail("cannot convert to '{}': '{}' has no unit; give its [signals] entry a `unit`", unit,
                info->name);
  }
  SL_TRY_ASSIGN(const Conversion conversion, find_conversion(at(index).unit, unit));
  if (conversion != Conversion{}) {
    index = add(Op::Convert, ValueType::Number, {index});
    program_.nodes[index].conversion = conversion;
  }
  program_.nodes[index].unit = unit;
  return index;
}

Result<std::string> ProgramBuilder::share_unit(std::span<NodeIndex> operands) {
  std::string unit;
  for (NodeIndex& operand : operands) {
    if (at(operand).unit.empty()) continue;
    if (unit.empty()) unit = at(operand).unit;
    SL_TRY_ASSIGN(operand, in_unit(operand, unit));
  }
  return unit;
}

Result<ValueType> ProgramBuilder::share_type(NodeIndex& first, NodeIndex& second) {
  const ValueType type = at(first).type == ValueType::Number ? at(second).type : at(first).type;
  SL_TRY_ASSIGN(first, as_type(first, type));
  SL_TRY_ASSIGN(second, as_type(second, type));
  return type;
}

Result<> ProgramBuilder::check_operands(std::string_view signature,
                                        std::vector<NodeIndex>& operands) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const char kind = signature[i];
    const Node& operand = at(operands[i]);
    if (kind == 'q' && operand.op != Op::Text) return fail("a unit in quotes is needed");
    if (kind == 'm' && (operand.op != Op::Number || operand.type != ValueType::Number ||
                        operand.number > kLongestWaitMs))
      return fail("a plain number of milliseconds is needed, from 0 to {}", kLongestWaitMs);
    if (kind != 'n' && kind != 'b' && kind != 't') continue;
    const ValueType type = kind == 'n'   ? ValueType::Number
                           : kind == 'b' ? kBoolean
                                         : ValueType::Text;
    SL_TRY_ASSIGN(operands[i], as_type(operands[i], type));
  }
  return {};
}

Result<NodeIndex> ProgramBuilder::equality(NodeIndex left, NodeIndex right) {
  if (at(left).op == Op::Text) std::swap(left, right);
  const SignalInfo* info = bare_signal(left);
  if (info != nullptr && info->type == ValueType::Number && at(right).op == Op::Text) {
    // A value with no label is not equal to a label, where label() of it would have no data.
    SL_TRY(info->value_of(at(right).text));
    return add(Op::SameText, kBoolean, {left, right});
  }
  SL_TRY_ASSIGN(const ValueType type, share_type(left, right));
  return arithmetic(type == ValueType::Text ? Op::SameText : Op::Equal, kBoolean, {left, right});
}

Result<NodeIndex> ProgramBuilder::choice(Op op, std::vector<NodeIndex> operands) {
  const std::span<NodeIndex> results = std::span(operands).last(2);
  SL_TRY_ASSIGN(const ValueType type, share_type(results[0], results[1]));
  SL_TRY_ASSIGN(std::string unit, share_unit(results));
  return add(op, type, operands, std::move(unit));
}

Result<NodeIndex> ProgramBuilder::arithmetic(Op op, ValueType type,
                                             std::vector<NodeIndex> operands) {
  const std::string first = at(operands.front()).unit;
  const std::string last = at(operands.back()).unit;
  if (op == Op::Multiply)
    return add(op, type, operands, first.empty() || last.empty() ? first + last : "");
  if (op == Op::Divide) {
    if (find_conversion(last, first)) SL_TRY(share_unit(operands));
    return add(op, type, operands, last.empty() ? first : "");
  }
  SL_TRY_ASSIGN(std::string unit, share_unit(operands));
  if (type != ValueType::Number || op == Op::Sqrt ||
      (op == Op::Subtract && !first.empty() && is_temperature(last)))
    unit.clear();
  return add(op, type, operands, std::move(unit));
}

Result<NodeIndex> ProgramBuilder::call(std::string_view name, std::vector<NodeIndex> operands) {
  SL_TRY_ASSIGN(const Function function, find_function(name, operands.size()));
  if (const Result<> checked = check_operands(function.signature, operands); !checked)
    return fail("for '{}', {}", name, checked.error().message);
  switch (function.op) {
    case Op::Equal: {
      SL_TRY_ASSIGN(const NodeIndex equal, equality(operands[0], operands[1]));
      return name == "==" ? equal : add(Op::Not, kBoolean, {equal});
    }
    case Op::Choose:
    case Op::OrElse:
      return choice(function.op, std::move(operands));
    case Op::Convert:
      return in_unit(operands[0], std::string(at(operands[1]).text));
    case Op::Label:
      return operands[0];
    case Op::Blink:
      if (at(operands[1]).number < 2) return fail("'blink' needs a period of 2 ms or more");
      [[fallthrough]];
    default:
      return arithmetic(function.op, function.type, std::move(operands));
  }
}

Result<Program> ProgramBuilder::finish(NodeIndex root, const Wanted& wanted) {
  if (wanted.type) {
    SL_TRY_ASSIGN(root, as_type(root, *wanted.type));
  }
  if (!wanted.unit.empty()) {
    SL_TRY_ASSIGN(root, as_type(root, ValueType::Number));
    SL_TRY_ASSIGN(root, in_unit(root, wanted.unit));
  }
  const NodeIndex shown = at(root).op == Op::Label ? at(root).operands[0] : root;
  if (const SignalInfo* info = bare_signal(shown)) program_.labels = info->labels;
  program_.root = root;
  return std::move(program_);
}

}  // namespace steadylight::signals
