#include "app/bind/text_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/nearest_name.h"

namespace steadylight::app {
namespace {

void format_number(fmt::memory_buffer& digits, const std::string& format, double number) {
  const auto out = std::back_inserter(digits);
  if (format.empty()) {
    fmt::format_to(out, "{:.10g}", number);
  } else if (std::string_view("dxXb").find(format[format.size() - 2]) != std::string_view::npos) {
    fmt::format_to(out, fmt::runtime(format), std::llround(std::clamp(number, -9e18, 9e18)));
  } else {
    fmt::format_to(out, fmt::runtime(format), number);
  }
}

Result<std::string> checked_format(std::string_view specification) {
  if (specification.empty()) return "";
  int digits_in_a_row = 0;
  for (const char character : specification) {
    digits_in_a_row = character >= '0' && character <= '9' ? digits_in_a_row + 1 : 0;
    if (digits_in_a_row > 3) return fail("the format '{}' is too wide", specification);
  }
  std::string format = fmt::format("{{:{}}}", specification);
  try {
    fmt::memory_buffer digits;
    format_number(digits, format, 1);
  } catch (const fmt::format_error& error) {
    return fail("'{}' is no format for a number, such as {{:.1f}}: {}", format, error.what());
  }
  return format;
}

class TemplateParser {
 public:
  explicit TemplateParser(std::span<const Named<std::string>> strings) : strings_(strings) {}

  Result<> parse(std::string_view text, bool in_string) {
    const std::string_view whole = text;
    while (!text.empty()) {
      const bool doubled = text.starts_with("{{") || text.starts_with("}}");
      if (doubled || (text.front() != '{' && text.front() != '}')) {
        pieces_.back().literal += text.front();
        text.remove_prefix(doubled ? 2 : 1);
        continue;
      }
      const std::size_t end = text.find_first_of("{}", 1);
      if (text.front() == '}' || end == std::string_view::npos || text[end] != '}') {
        return fail("the braces of '{}' do not pair up; write {{{{ and }}}} to show one", whole);
      }
      SL_TRY(add_field(text.substr(1, end - 1), in_string));
      text.remove_prefix(end + 1);
    }
    return {};
  }

  std::vector<TextPiece> take() { return std::move(pieces_); }

 private:
  Result<> add_string(std::string_view key) {
    const auto found = std::ranges::find(strings_, key, &Named<std::string>::name);
    if (found != strings_.end()) return parse(found->value, true);
    std::vector<std::string> keys;
    for (const auto& entry : strings_) keys.push_back(entry.name);
    return fail("there is no string '{}'{}", key, nearest_name_hint(key, keys));
  }

  Result<> add_field(std::string_view field, bool in_string) {
    if (field.starts_with('@')) {
      if (in_string) return fail("a string cannot take in another, here '{}'", field);
      return add_string(field.substr(1));
    }
    TextPiece& piece = pieces_.back();
    piece.field = field == "unit" ? TextPiece::Field::Unit : TextPiece::Field::Value;
    const std::size_t colon = std::min(field.find(':'), field.size());
    piece.signal = field.substr(0, colon);
    if (piece.signal == "0") piece.signal.clear();  // As in other formats, the first value.
    SL_TRY_ASSIGN(piece.format, checked_format(field.substr(std::min(colon + 1, field.size()))));
    pieces_.emplace_back();
    return {};
  }

  std::span<const Named<std::string>> strings_;
  std::vector<TextPiece> pieces_{1};
};

}  // namespace

Result<std::vector<TextPiece>> parse_text_template(std::string_view text,
                                                   std::span<const Named<std::string>> strings) {
  TemplateParser parser(strings);
  SL_TRY(parser.parse(text, false));
  return parser.take();
}

void append_value(std::string& text, const signals::Value& value, bool is_text,
                  const std::string& format, const NumberStyle& style) {
  if (!value.has_data || is_text || (format.empty() && !value.text.empty())) {
    text += value.has_data ? value.text : kDashes;
    return;
  }
  const double number = style.rounding(value.number);
  fmt::memory_buffer digits;
  format_number(digits, format, number);
  const auto counts = [](char digit) { return digit != '0' && std::isxdigit(digit & 0xff); };
  if (std::signbit(number) && std::ranges::none_of(digits, counts)) {
    digits.clear();
    format_number(digits, format, 0);
  }
  for (const char character : digits) {
    text += character == '.' ? style.decimal_point : std::string_view(&character, 1);
  }
}

}  // namespace steadylight::app
