#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::design::figma {

/// A piece of a JSON or Kiwi file. It borrows its strings. Whatever is absent or of another kind
/// reads as null, so that lookups chain.
struct Value {
  enum class Kind : std::uint8_t { Null, Boolean, Number, Text, Bytes, Array, Object };

  Kind kind = Kind::Null;
  double scalar = 0;
  std::string_view text;
  /// Its name in the object that holds it.
  std::string_view key;
  std::vector<Value> items;

  static Value of_flag(bool value) { return {Kind::Boolean, value ? 1.0 : 0.0}; }
  static Value of_number(double value) { return {Kind::Number, value}; }
  static Value of_text(std::string_view value) { return {Kind::Text, 0, value}; }
  static Value array() { return {Kind::Array}; }
  static Value object() { return {Kind::Object}; }

  explicit operator bool() const { return kind != Kind::Null; }
  const Value& operator[](std::string_view name) const;
  const Value& at(std::size_t index) const;
  float number(float fallback = 0) const;
  bool flag(bool fallback = false) const { return kind == Kind::Boolean ? scalar != 0 : fallback; }

  /// Adds a member, unless it is null. Of two with one name, the first counts.
  Value& add(std::string_view name, Value member) &;
  Value add(std::string_view name, Value member) &&;

  /// What this text stands for in `choices`.
  template <typename T>
  T choose(std::initializer_list<std::pair<std::string_view, T>> choices, T fallback) const {
    for (const auto& [name, choice] : choices) {
      if (name == text) return choice;
    }
    return fallback;
  }
};

extern const Value kNull;

inline const Value& Value::operator[](std::string_view name) const {
  if (kind != Kind::Object) return kNull;
  for (const Value& member : items) {
    if (member.key.size() == name.size() && member.key == name) return member;
  }
  return kNull;
}

struct Json {
  Value root;
  std::shared_ptr<const void> strings;
};

Result<Json> parse_json(std::string_view text);

}  // namespace steadylight::design::figma
