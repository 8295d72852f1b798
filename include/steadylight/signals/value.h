#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace steadylight::signals {

/// A signal's place in its Catalogue. Ids run from 0 without gaps.
enum class SignalId : std::uint32_t {};

constexpr std::size_t index_of(SignalId id) {
  return static_cast<std::size_t>(id);
}

/// A signal is a Number or a Text; on and off are 1 and 0. Only expressions give a Boolean.
enum class ValueType : std::uint8_t { Number, Boolean, Text };

inline constexpr std::size_t kMaxTextBytes = 256;

/// What a signal or an expression holds. The default is "no data".
struct Value {
  bool has_data = false;
  /// Finite. 1 or 0 for a Boolean, and 0 for a Text.
  double number = 0;
  /// A Text, or the value-table label of a Number that has one. Borrowed.
  std::string_view text;

  static constexpr Value of(double number) { return {true, number, {}}; }
  static constexpr Value of_text(std::string_view text) { return {true, 0, text}; }

  constexpr bool is_true() const { return has_data && number != 0; }
  bool operator==(const Value&) const = default;
};

/// A row of a value table.
struct Label {
  double value = 0;
  std::string text;
};

}  // namespace steadylight::signals
