#include "signals/dbc/statements.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "signals/text/lines.h"
#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

constexpr std::string_view kOneLineKeywords[] = {"SG_", "BO_", "BU_", "BS_", "NS_", "VERSION"};
constexpr std::string_view kTerminatedKeywords[] = {"VAL_",
                                                    "BA_",
                                                    "CM_",
                                                    "BA_DEF_",
                                                    "BA_DEF_DEF_",
                                                    "BA_DEF_DEF_REL_",
                                                    "BA_DEF_REL_",
                                                    "BA_DEF_SGTYPE_",
                                                    "BA_REL_",
                                                    "BA_SGTYPE_",
                                                    "BO_TX_BU_",
                                                    "BU_BO_REL_",
                                                    "BU_EV_REL_",
                                                    "BU_SG_REL_",
                                                    "CAT_",
                                                    "CAT_DEF_",
                                                    "ENVVAR_DATA_",
                                                    "EV_",
                                                    "EV_DATA_",
                                                    "FILTER",
                                                    "NS_DESC_",
                                                    "SGTYPE_",
                                                    "SGTYPE_VAL_",
                                                    "SG_MUL_VAL_",
                                                    "SIGTYPE_VALTYPE_",
                                                    "SIG_GROUP_",
                                                    "SIG_TYPE_REF_",
                                                    "SIG_VALTYPE_",
                                                    "VAL_TABLE_"};

bool is_terminated(std::string_view keyword) {
  return std::count(std::begin(kTerminatedKeywords), std::end(kTerminatedKeywords), keyword) != 0;
}

bool is_escape(std::string_view text, std::size_t at) {
  return text[at] == '\\' && at + 1 < text.size() && (text[at + 1] == '"' || text[at + 1] == '\\');
}

/// Follows the quotes of `line` up to its first ';' outside them. Returns that place, or npos.
std::size_t find_terminator(std::string_view line, bool& quoted) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ';' && !quoted) return at;
    if (line[at] == '"') quoted = !quoted;
    if (is_escape(line, at)) ++at;
  }
  return std::string_view::npos;
}

bool ends_with_quote_and_semicolon(std::string_view line) {
  return line.ends_with(';') && trimmed(line.substr(0, line.size() - 1)).ends_with('"');
}

std::string_view joined(std::string_view first, std::string_view last) {
  return {first.begin(), last.end()};
}

}  // namespace

bool is_dbc_keyword(std::string_view word) {
  return std::count(std::begin(kOneLineKeywords), std::end(kOneLineKeywords), word) != 0 ||
         is_terminated(word);
}

std::string_view Tokens::rest() {
  take_while(rest_, is_space);
  return rest_;
}

bool Tokens::take(std::string_view punctuation) {
  rest();
  return take_prefix(rest_, punctuation);
}

std::string_view Tokens::word() {
  rest();
  return take_while(rest_, is_word_letter);
}

std::optional<std::uint64_t> Tokens::integer() {
  std::string_view digits = rest();
  const int base = take_prefix(digits, "0x") ? 16 : 10;
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc()) return std::nullopt;
  rest_.remove_prefix(end - rest_.data());
  return value;
}

std::optional<double> Tokens::number() {
  std::string_view after = rest();
  const std::optional<double> value = take_number(after);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  rest_ = after;
  return value;
}

std::optional<std::string> Tokens::string() {
  if (!rest().starts_with('"')) return std::nullopt;
  std::string text;
  for (std::size_t at = 1; at < rest_.size(); ++at) {
    if (rest_[at] == '"') {
      rest_.remove_prefix(at + 1);
      return to_utf8(trimmed(text));
    }
    if (is_escape(rest_, at)) ++at;
    text += rest_[at];
  }
  return std::nullopt;
}

std::string_view Statements::next_line() {
  ++line_;
  return trimmed(take_line(rest_));
}

void Statements::skip_comment(std::string_view body) {
  const Statements start = *this;
  bool quoted = false;
  bool opened = false;
  for (std::string_view line = body;; line = next_line()) {
    const bool first = line.data() == body.data();
    const std::string_view keyword = Tokens(line).word();
    bool own_quote = false;
    // A whole statement shows that the comment was never closed.
    if (!first && is_terminated(keyword) &&
        (keyword == "CM_" || find_terminator(line, own_quote) != std::string_view::npos))
      break;
    if (!first && !quoted && is_dbc_keyword(keyword)) break;
    const std::size_t end = find_terminator(line, quoted);
    if (end != std::string_view::npos && is_dbc_keyword(Tokens(line.substr(end + 1)).word()))
      leftover_ = line.substr(end + 1);
    opened = opened || line.find('"') != std::string_view::npos;
    if (end != std::string_view::npos || ends_with_quote_and_semicolon(line) || (opened && !quoted))
      return;
    if (rest_.empty()) break;
  }
  *this = start;
}

std::string_view Statements::terminated(std::string_view body) {
  bool quoted = false;
  for (std::string_view line = body;;) {
    const std::size_t end = find_terminator(line, quoted);
    if (end != std::string_view::npos) {
      leftover_ = line.substr(end + 1);
      return joined(body, line.substr(0, end));
    }
    std::string_view ahead = rest_;
    if (rest_.empty() || is_dbc_keyword(Tokens(take_line(ahead)).word())) return joined(body, line);
    line = next_line();
  }
}

std::optional<Statement> Statements::next() {
  while (!rest_.empty() || !leftover_.empty()) {
    const std::string_view line = leftover_.empty() ? next_line() : std::exchange(leftover_, {});
    Tokens tokens(line);
    if (tokens.take(";")) {
      leftover_ = tokens.rest();
      continue;
    }
    if (tokens.take("//") || tokens.take("#")) continue;
    Statement statement{line_, tokens.word(), tokens.rest()};
    // A lone word belongs to the list of an NS_ or a BU_.
    if (statement.body.empty()) continue;
    if (statement.keyword == "CM_") {
      skip_comment(statement.body);
    } else if (is_terminated(statement.keyword)) {
      statement.body = terminated(statement.body);
    }
    return statement;
  }
  return std::nullopt;
}

}  // namespace steadylight::signals
