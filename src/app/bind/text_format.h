#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/spec/binding_spec.h"
#include "steadylight/signals/value.h"

namespace steadylight::app {

/// What a text shows in place of a value that has no data.
inline constexpr std::string_view kDashes = "--";

/// Literal text, and the field that follows it.
struct TextPiece {
  enum class Field : std::uint8_t { None, Value, Unit };

  std::string literal;
  Field field = Field::None;
  /// Of a Value: a signal's name, or empty for the binding's own.
  std::string signal;
  /// Of a Value: a checked format of one argument, such as "{:.1f}", or empty.
  std::string format;
};

/// Splits a template such as "{@range} {:.0f} {unit}". `{@key}` takes in one of `strings`.
Result<std::vector<TextPiece>> parse_text_template(std::string_view text,
                                                   std::span<const Named<std::string>> strings);

struct NumberStyle {
  Rounding rounding;
  std::string_view decimal_point = ".";
};

/// Appends dashes if it has no data. With no format, a label stands for its number. Never "-0".
void append_value(std::string& text, const signals::Value& value, bool is_text,
                  const std::string& format, const NumberStyle& style);

}  // namespace steadylight::app
