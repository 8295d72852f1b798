#include <cmath>

#include "signals/expression/builder.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr std::size_t kMaxExpressionBytes = 4096;
constexpr int kMaxNesting = 32;
constexpr int kMaxTerms = 256;

struct Operator {
  std::string_view spelling;
  std::string_view name;
  int precedence = 0;
};

constexpr int kComparison = 3;
constexpr int kUnary = 6;

/// Where one spelling starts another, the longer comes first.
constexpr Operator kOperators[] = {
    {"or", "or", 1},
    {"||", "or", 1},
    {"and", "and", 2},
    {"&&", "and", 2},
    {"==", "==", kComparison},
    {"!=", "!=", kComparison},
    {"<=", "<=", kComparison},
    {">=", ">=", kComparison},
    {"<", "<", kComparison},
    {">", ">", kComparison},
    {"+", "+", 4},
    {"-", "-", 4},
    {"*", "*", 5},
    {"/", "/", 5},
    {"%", "%", 5},
};

bool is_name_letter(char letter) {
  return is_word_letter(letter) || letter == '.';
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, ProgramBuilder& builder)
      : text_(text), rest_(text), builder_(builder) {}

  Result<NodeIndex> parse() {
    SL_TRY_ASSIGN(const NodeIndex root, conditional());
    if (column() > text_.size()) return root;
    if (rest_.starts_with('=')) return fault(column(), "write '==' to compare");
    return expected("an operator");
  }

 private:
  /// Skips spaces, and returns the column of what follows.
  std::size_t column() {
    take_while(rest_, is_space);
    return text_.size() - rest_.size() + 1;
  }

  Failure fault(std::size_t where, std::string_view cause) const {
    return fail("column {} of {}: {}", where, excerpt(text_), cause);
  }

  Failure expected(std::string_view what) {
    const std::size_t where = column();
    return fault(where, fmt::format("expected {}, found {}", what,
                                    rest_.empty() ? "the end" : excerpt(rest_)));
  }

  Result<NodeIndex> placed(std::size_t where, const Result<NodeIndex>& built) const {
    return built ? built : fault(where, built.error().message);
  }

  bool take(std::string_view token) {
    column();
    std::string_view after = rest_;
    if (!take_prefix(after, token)) return false;
    if (is_word_letter(token.back()) && !after.empty() && is_name_letter(after[0])) return false;
    rest_ = after;
    return true;
  }

  Result<NodeIndex> conditional() {
    SL_TRY_ASSIGN(const NodeIndex condition, binary(1));
    const std::size_t where = column();
    if (!take("?")) return condition;
    SL_TRY_ASSIGN(const NodeIndex chosen, conditional());
    if (!take(":")) return expected("':'");
    SL_TRY_ASSIGN(const NodeIndex otherwise, conditional());
    return placed(where, builder_.call("?:", {condition, chosen, otherwise}));
  }

  const Operator* take_operator(int least_precedence) {
    for (const Operator& candidate : kOperators)
      if (candidate.precedence >= least_precedence && take(candidate.spelling)) return &candidate;
    return nullptr;
  }

  Result<NodeIndex> binary(int least_precedence) {
    SL_TRY_ASSIGN(NodeIndex left, term());
    while (true) {
      const std::size_t where = column();
      const Operator* found = take_operator(least_precedence);
      if (found == nullptr) return left;
      SL_TRY_ASSIGN(const NodeIndex right, binary(found->precedence + 1));
      SL_TRY_ASSIGN(left, placed(where, builder_.call(found->name, {left, right})));
    }
  }

  Result<NodeIndex> term() {
    if (++terms_ > kMaxTerms)
      return fault(column(), fmt::format("more than the limit of {} terms", kMaxTerms));
    if (++nesting_ > kMaxNesting)
      return fault(column(), fmt::format("nested deeper than the limit of {}", kMaxNesting));
    Result<NodeIndex> parsed = unary();
    --nesting_;
    return parsed;
  }

  Result<NodeIndex> unary() {
    const std::size_t where = column();
    const auto apply = [&](std::string_view name, int precedence) -> Result<NodeIndex> {
      SL_TRY_ASSIGN(const NodeIndex operand, binary(precedence));
      return placed(where, builder_.call(name, {operand}));
    };
    if (take("not")) return apply("not", kComparison);
    if (take("!")) return apply("not", kUnary);
    if (take("-")) return apply("-", kUnary);
    return primary(where);
  }

  Result<NodeIndex> primary(std::size_t where) {
    if (take("(")) {
      SL_TRY_ASSIGN(const NodeIndex inner, conditional());
      return take(")") ? Result<NodeIndex>(inner) : expected("')'");
    }
    if (take("true")) return builder_.number(1, ValueType::Boolean);
    if (take("false")) return builder_.number(0, ValueType::Boolean);
    if (take("\"") || take("'") || take("`")) return quoted(where);
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) {
      const std::optional<double> number = take_number(rest_);
      if (!number || !std::isfinite(*number)) return fault(where, "not a number");
      return builder_.number(*number);
    }
    const std::string_view name = take_while(rest_, is_name_letter);
    if (name.empty()) return expected("a signal, a number or a text");
    if (!take("(")) return placed(where, builder_.signal(name));
    SL_TRY_ASSIGN(std::vector<NodeIndex> operands, arguments());
    return placed(where, builder_.call(name, std::move(operands)));
  }

  Result<NodeIndex> quoted(std::size_t where) {
    const char quote = text_[where - 1];
    const std::string_view inner = take_while(rest_, [&](char letter) { return letter != quote; });
    if (rest_.empty()) return fault(where, "the quote is never closed");
    rest_.remove_prefix(1);
    return quote == '`' ? placed(where, builder_.signal(inner)) : builder_.text(inner);
  }

  Result<std::vector<NodeIndex>> arguments() {
    std::vector<NodeIndex> operands;
    if (take(")")) return operands;
    do {
      SL_TRY_ASSIGN(const NodeIndex operand, conditional());
      operands.push_back(operand);
    } while (take(","));
    if (!take(")")) return expected("',' or ')'");
    return operands;
  }

  std::string_view text_;
  std::string_view rest_;
  ProgramBuilder& builder_;
  int nesting_ = 0;
  int terms_ = 0;
};

}  // namespace

Result<Expression> Expression::compile(std::string_view text, const Catalogue& catalogue,
                                       const Wanted& wanted) {
  if (text.size() > kMaxExpressionBytes)
    return fail("the expression is longer than the limit of {} bytes", kMaxExpressionBytes);
  ProgramBuilder builder(catalogue);
  SL_TRY_ASSIGN(const NodeIndex root, catalogue.find(text)
                                          ? builder.signal(text)
                                          : ExpressionParser(text, builder).parse());
  Result<Program> program = builder.finish(root, wanted);
  if (!program) return fail("{}: {}", excerpt(text), program.error().message);
  return Expression(std::make_shared<const Program>(std::move(*program)));
}

}  // namespace steadylight::signals
