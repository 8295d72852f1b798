#include "assets/text/unicode.h"

#define U_SHOW_CPLUSPLUS_API 0
#include <unicode/ubidi.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <memory>

#include "base/log.h"
#include "base/shared_library.h"

namespace steadylight::assets {
namespace {

struct Icu : SharedLibrary {
  SL_IMPORT(u_strToLower);
  SL_IMPORT(u_strToUpper);
  SL_IMPORT(u_totitle);
  SL_IMPORT(ubidi_close);
  SL_IMPORT(ubidi_getLevelAt);
  SL_IMPORT(ubidi_getParaLevel);
  SL_IMPORT(ubidi_open);
  SL_IMPORT(ubidi_setPara);
  SL_IMPORT(ubrk_close);
  SL_IMPORT(ubrk_next);
  SL_IMPORT(ubrk_open);
  SL_IMPORT(ubrk_setText);
};

const Icu* load_icu() {
  const auto icu = load_library<Icu>("libicuuc.so." U_ICU_VERSION_SHORT);
  if (!icu) log_error("text will not wrap or be ordered rightly: {}", icu.error().message);
  return icu.value_or(nullptr);
}

const Icu* icu_functions() {
  static const Icu* const icu = load_icu();
  return icu;
}

bool is_control(char32_t character) {
  return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0xfeff;
}

bool is_ascii(std::u16string_view text) {
  return std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit < 0x80; });
}

char16_t ascii_upper(char16_t unit) {
  return unit >= 'a' && unit <= 'z' ? unit - ('a' - 'A') : unit;
}

char16_t ascii_lower(char16_t unit) {
  return unit >= 'A' && unit <= 'Z' ? unit + ('a' - 'A') : unit;
}

void change_all_letters(bool to_upper, std::size_t begin, std::u16string& text) {
  constexpr std::size_t kMostGrowth = 3;
  if (is_ascii(std::u16string_view(text).substr(begin))) {
    const auto first = text.begin() + begin;
    std::transform(first, text.end(), first, to_upper ? ascii_upper : ascii_lower);
  } else if (const Icu* icu = icu_functions()) {
    const std::size_t end = text.size();
    const std::size_t room = (end - begin) * kMostGrowth;
    text.resize(end + room);
    UErrorCode status = U_ZERO_ERROR;
    const auto change = to_upper ? icu->u_strToUpper : icu->u_strToLower;
    text.resize(end + change(&text[end], room, &text[begin], end - begin, "", &status));
    text.erase(begin, end - begin);
  }
}

void capitalise_words(std::size_t begin, std::u16string& text) {
  constexpr std::u16string_view kBeforeWord =
      u" \n\u00a0\u2028-\u2013\u2014/([\"\u201c\u201e\u00ab";
  for (std::size_t i = begin; i < text.size(); ++i) {
    if (i > 0 && kBeforeWord.find(text[i - 1]) == std::u16string_view::npos) continue;
    if (text[i] < 0x80) {
      text[i] = ascii_upper(text[i]);
    } else if (const Icu* icu = icu_functions()) {
      text[i] = icu->u_totitle(text[i]);
    }
  }
}

// The blocks that Unicode keeps for right-to-left scripts, and the controls of direction.
bool is_right_to_left_unit(char16_t unit) {
  const auto within = [&](char16_t first, char16_t last) { return unit >= first && unit <= last; };
  return unit >= 0x590 &&
         (unit <= 0x8ff || unit == 0x200f || within(0x202a, 0x202e) || within(0x2066, 0x2069) ||
          within(0xd802, 0xd803) || within(0xd83a, 0xd83b) || within(0xfb1d, 0xfdff) ||
          within(0xfe70, 0xfefe));
}

}  // namespace

char32_t next_character(std::u16string_view text, std::size_t& index) {
  UChar32 character = 0;
  U16_NEXT(text, index, text.size(), character);
  return character;
}

void append_utf8(std::string_view utf8, std::size_t& index, std::size_t end, std::u16string& text) {
  while (index < end) {
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
    U8_NEXT_OR_FFFD(utf8, index, utf8.size(), character);
    if (character == '\r' && utf8.substr(index).starts_with('\n')) continue;
    if ((character >= '\n' && character <= '\r') || character == 0x85 || character == 0x2029) {
      text += u'\n';
    } else if (character == '\t') {
      text += u' ';
    } else if (character > 0xffff) {
      text += {U16_LEAD(character), U16_TRAIL(character)};
    } else if (!is_control(character)) {
      text += static_cast<char16_t>(character);
    }
  }
}

void apply_case(TextCase text_case, std::size_t begin, std::u16string& text) {
  if (text_case == TextCase::Title) capitalise_words(begin, text);
  if (text_case == TextCase::Upper || text_case == TextCase::Lower) {
    change_all_letters(text_case == TextCase::Upper, begin, text);
  }
}

bool may_be_bidirectional(std::u16string_view text) {
  return std::any_of(text.begin(), text.end(), is_right_to_left_unit);
}

std::uint8_t find_bidi_levels(std::u16string_view paragraph, std::span<std::uint8_t> levels) {
  const Icu* icu = icu_functions();
  if (icu == nullptr) return 0;
  thread_local const std::unique_ptr<UBiDi, decltype(icu->ubidi_close)> bidi(icu->ubidi_open(),
                                                                             icu->ubidi_close);
  UErrorCode status = U_ZERO_ERROR;
  icu->ubidi_setPara(bidi.get(), paragraph.data(), paragraph.size(), UBIDI_DEFAULT_LTR, nullptr,
                     &status);
  for (std::size_t i = 0; i < paragraph.size(); ++i)
    levels[i] = icu->ubidi_getLevelAt(bidi.get(), i);
  return icu->ubidi_getParaLevel(bidi.get());
}

void find_line_starts(std::u16string_view text, std::span<std::uint8_t> flags) {
  const Icu* icu = icu_functions();
  if (icu == nullptr) return;
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<UBreakIterator, decltype(icu->ubrk_close)> lines(
      icu->ubrk_open(UBRK_LINE, "", nullptr, 0, &status), icu->ubrk_close);
  if (!lines) return;
  icu->ubrk_setText(lines.get(), text.data(), text.size(), &status);
  for (int start = 0; (start = icu->ubrk_next(lines.get())) != UBRK_DONE;) {
    if (static_cast<std::size_t>(start) < flags.size()) flags[start] = 1;
  }
}

}  // namespace steadylight::assets
