#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "assets/text/text_style.h"

// Unicode's algorithms, on UTF-16. ICU is loaded only once a text needs it. If it is not installed,
// that is logged as an error, and the functions leave their output as it was.
namespace steadylight::assets {

inline constexpr char16_t kLineSeparator = 0x2028;
inline constexpr char16_t kSoftHyphen = 0xad;

/// The character at `index`, which moves past it.
char32_t next_character(std::u16string_view text, std::size_t& index);

/// Appends the characters that start in utf8[index, end), and moves `index` past them. Paragraph
/// ends become line feeds and tabs spaces. Other control characters are dropped.
void append_utf8(std::string_view utf8, std::size_t& index, std::size_t end, std::u16string& text);

/// Changes the text from `begin` on, and perhaps its length.
void apply_case(TextCase text_case, std::size_t begin, std::u16string& text);

/// Whether any character could make part of the text run from right to left.
bool may_be_bidirectional(std::u16string_view text);

/// Gives each unit of one paragraph its embedding level, which is odd where it runs from right to
/// left. Returns the paragraph's own level.
std::uint8_t find_bidi_levels(std::u16string_view paragraph, std::span<std::uint8_t> levels);

/// Sets to 1 the flag of each unit that may start a line.
void find_line_starts(std::u16string_view text, std::span<std::uint8_t> flags);

}  // namespace steadylight::assets
