#include "base/json_syntax.h"

#include <fmt/core.h>

#include <algorithm>

namespace steadylight {
namespace {

/// A function that returns false has stopped at a mistake, and has set `expected`.
class JsonScanner {
 public:
  explicit JsonScanner(std::string_view text) : rest(text) {}

  bool scan() {
    do {
      if (!take_first_leaf() || !take_up_to_next_value()) return false;
    } while (!closers_.empty());
    return rest.empty() || stop("the end of the text");
  }

  std::string_view rest;
  std::string_view expected;

 private:
  static constexpr std::string_view kDigits = "0123456789";

  bool stop(std::string_view what) {
    expected = what;
    return false;
  }

  bool take(std::string_view word) {
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
  }

  /// Gives how many it took.
  std::size_t take_any(std::string_view letters, std::size_t most = std::string_view::npos) {
    const std::string_view front = rest.substr(0, most);
    const std::size_t count = std::min(front.find_first_not_of(letters), front.size());
    rest.remove_prefix(count);
    return count;
  }

  bool take_mark(char mark) {
    take_any(" \t\r\n");
    return take({&mark, 1});
  }

  bool take_escape() {
    if (take("u")) return take_any("0123456789abcdefABCDEF", 4) == 4 || stop("a hex digit");
    return take_any("\"\\/bfnrt", 1) == 1 || stop(R"(an escape; a backslash is written \\)");
  }

  bool take_rest_of_string() {
    while (!take("\"")) {
      if (rest.empty() || static_cast<unsigned char>(rest[0]) < ' ') return stop("a closing quote");
      if (!take("\\")) {
        rest.remove_prefix(1);
      } else if (!take_escape()) {
        return false;
      }
    }
    return true;
  }

  bool take_number() {
    take("-");
    if (!take("0") && take_any(kDigits) == 0) return stop("a value");
    if (take(".") && take_any(kDigits) == 0) return stop("a digit");
    if (take_any("eE", 1) == 0) return true;
    take_any("+-", 1);
    return take_any(kDigits) > 0 || stop("a digit");
  }

  bool take_key_if_in_object() {
    if (closers_.back() != '}') return true;
    if (!take_mark('"')) return stop("a key in double quotes");
    return take_rest_of_string() && (take_mark(':') || stop("':'"));
  }

  /// Goes into lists and objects, until a value is whole.
  bool take_first_leaf() {
    for (bool list = false; (list = take_mark('[')) || take_mark('{');) {
      const char closer = list ? ']' : '}';
      if (take_mark(closer)) return true;
      closers_ += closer;
      if (!take_key_if_in_object()) return false;
    }
    if (take("\"")) return take_rest_of_string();
    return take("true") || take("false") || take("null") || take_number();
  }

  bool take_up_to_next_value() {
    while (!closers_.empty() && take_mark(closers_.back())) closers_.pop_back();
    take_any(" \t\r\n");
    if (closers_.empty()) return true;
    if (!take(",")) return stop(closers_.back() == '}' ? "',' or '}'" : "',' or ']'");
    return take_key_if_in_object();
  }

  std::string closers_;  ///< Of the lists and objects that are open.
};

}  // namespace

std::optional<std::string> find_json_mistake(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return "it is UTF-16; save it as UTF-8";
  JsonScanner scanner(text);
  if (scanner.scan()) return std::nullopt;
  const std::string_view before = text.substr(0, text.size() - scanner.rest.size());
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return fmt::format("line {}, column {}: expected {}{}", std::ranges::count(before, '\n') + 1,
                     std::ranges::count_if(line, starts_character) + 1, scanner.expected,
                     scanner.rest.empty() ? ", but the text ends" : "");
}

}  // namespace steadylight
