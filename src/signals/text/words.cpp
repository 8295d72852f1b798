#include "signals/text/words.h"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace steadylight::signals {
namespace {

constexpr char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

template <typename Test>
bool any_word(std::string_view words, Test passes) {
  while (!words.empty()) {
    if (passes(take_while(words, [](char letter) { return letter != '|'; }))) return true;
    take_prefix(words, "|");
  }
  return false;
}

std::optional<std::string> decode(std::string_view text, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string input(text);
  std::string output(3 * text.size(), '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t left = input.size();
  std::size_t room = output.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left != 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

bool is_ascii(char letter) {
  return static_cast<unsigned char>(letter) < 0x80;
}

}  // namespace

std::optional<double> take_number(std::string_view& text) {
  std::string_view rest = text;
  const bool negative = take_prefix(rest, "-");
  if (!negative) take_prefix(rest, "+");
  const bool hex = take_prefix(rest, "0x") || take_prefix(rest, "0X");
  if (rest.starts_with('-')) return std::nullopt;
  double number = 0;
  const auto [end, error] =
      std::from_chars(rest.data(), rest.data() + rest.size(), number,
                      hex ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return negative ? -number : number;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> number = take_number(text);
  return text.empty() ? number : std::nullopt;
}

std::optional<Duration> parse_seconds(std::string_view text) {
  constexpr std::int64_t kMostSeconds = std::int64_t{1} << 32;
  std::string_view rest = text;
  const std::string_view whole = take_while(rest, is_digit);
  const std::string_view fraction = take_prefix(rest, ".") ? take_while(rest, is_digit) : "";
  if (!rest.empty() || whole.empty() || whole.size() > 12) {
    const std::optional<double> seconds = parse_number(text);
    if (seconds && std::abs(*seconds) < kMostSeconds) return from_seconds(*seconds);
    return std::nullopt;
  }
  std::int64_t count = 0;
  for (const char digit : whole) count = 10 * count + (digit - '0');
  if (count >= kMostSeconds) return std::nullopt;
  for (std::size_t i = 0; i < 9; ++i)
    count = 10 * count + (i < fraction.size() ? fraction[i] - '0' : 0);
  return Duration(count);
}

std::string lowercase(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = lower(letter);
  return lowered;
}

bool is_one_of(std::string_view text, std::string_view words) {
  return any_word(words, [&](std::string_view word) {
    return std::equal(text.begin(), text.end(), word.begin(), word.end(),
                      [](char given, char wanted) { return lower(given) == wanted; });
  });
}

bool mentions(std::string_view text, std::string_view words) {
  const std::string lowered = lowercase(text);
  return any_word(words,
                  [&](std::string_view word) { return lowered.find(word) != std::string::npos; });
}

std::string_view cut_to(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string excerpt(std::string_view text) {
  const std::string_view start = cut_to(text, 60);
  return "'" + to_utf8(start) + (start.size() < text.size() ? "...'" : "'");
}

std::string to_utf8(std::string_view text) {
  std::string copy(text);
  if (std::all_of(text.begin(), text.end(), is_ascii) || decode(text, "UTF-8")) return copy;
  if (std::optional<std::string> decoded = decode(text, "WINDOWS-1252")) return *decoded;
  std::replace_if(copy.begin(), copy.end(), [](char letter) { return !is_ascii(letter); }, '?');
  return copy;
}

}  // namespace steadylight::signals
