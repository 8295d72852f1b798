#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "steadylight/base/clock.h"

namespace steadylight::signals {

constexpr bool is_space(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// A letter, a digit, an underscore, or a byte of a character outside ASCII.
constexpr bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || static_cast<unsigned char>(letter) >= 0x80 ||
         ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the longest start of `text` whose letters all pass, and returns it.
template <typename Test>
[[gnu::always_inline]] constexpr std::string_view take_while(std::string_view& text, Test passes) {
  std::size_t size = 0;
  while (size < text.size() && passes(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

/// Removes the spaces at the start of `text` and what follows up to the next, and returns that.
constexpr std::string_view take_word(std::string_view& text) {
  take_while(text, is_space);
  return take_while(text, [](char letter) { return !is_space(letter); });
}

/// Removes `start` from `text`, if that is how it starts.
constexpr bool take_prefix(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

/// Removes a decimal or 0x number, with its sign, from the start of `text`.
std::optional<double> take_number(std::string_view& text);

/// All of `text` as a number. "nan" and "inf" are numbers.
std::optional<double> parse_number(std::string_view text);

/// Decimal seconds, exact to the nanosecond. Empty past the year 2106.
std::optional<Duration> parse_seconds(std::string_view text);

std::string lowercase(std::string_view text);

/// Whether `text` is one of the lowercase `words`, which '|' divides, in any letter case.
bool is_one_of(std::string_view text, std::string_view words);

/// Whether one of the lowercase `words`, which '|' divides, is in `text` in any letter case.
bool mentions(std::string_view text, std::string_view words);

/// The start of `text`, at most `bytes` long, cut between UTF-8 characters.
std::string_view cut_to(std::string_view text, std::size_t bytes);

/// The start of `text`, in quotes, for a message.
std::string excerpt(std::string_view text);

/// `text` itself if it is UTF-8, or else read as Windows-1252.
std::string to_utf8(std::string_view text);

}  // namespace steadylight::signals
