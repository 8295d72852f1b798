#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace steadylight::signals {

/// The tokens of one statement. A take that does not match leaves the text as it was.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  bool take(std::string_view punctuation);
  /// Empty if none comes next.
  std::string_view word();
  std::optional<std::uint64_t> integer();
  std::optional<double> number();
  /// In UTF-8, without its quotes and escapes.
  std::optional<std::string> string();
  /// Skips spaces, and returns what is left.
  std::string_view rest();

 private:
  std::string_view rest_;
};

struct Statement {
  int line = 0;
  std::string_view keyword;
  /// What follows the keyword, without the closing ';'.
  std::string_view body;
};

/// Cuts a DBC into statements. A missing ';' or quote spoils no statement but its own.
class Statements {
 public:
  explicit Statements(std::string_view text) : rest_(text) {}

  std::optional<Statement> next();

 private:
  std::string_view next_line();
  void skip_comment(std::string_view body);
  /// Extends `body` over the following lines that belong to it.
  std::string_view terminated(std::string_view body);

  std::string_view rest_;
  /// What followed the last ';' on its line.
  std::string_view leftover_;
  int line_ = 0;
};

bool is_dbc_keyword(std::string_view word);

}  // namespace steadylight::signals
