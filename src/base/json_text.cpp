#include "base/json_text.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace steadylight {
namespace {

/// Takes one character from the front of `text`, or one byte and gives U+FFFD.
char32_t take_code_point(std::string_view& text) {
  constexpr char32_t kReplacement = 0xFFFD;
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || text.size() < length - 1) return kReplacement;
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(0, length - 1)) {
    if ((byte & 0xC0) != 0x80) return kReplacement;
    code = code << 6 | (byte & 0x3F);
  }
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kLeastOfLength[length] || code > 0x10FFFF || is_surrogate) return kReplacement;
  text.remove_prefix(length - 1);
  return code;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    if (code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0xFFFD) {
      quoted += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
      continue;
    }
    if (code == '"' || code == '\\') quoted += '\\';
    quoted += before.substr(0, before.size() - text.size());
  }
  return quoted + '"';
}

}  // namespace steadylight
