#include "design/text.h"

#include <array>
#include <cctype>
#include <span>

namespace steadylight::design {
namespace {

using StyleWord = std::pair<std::string_view, float>;

// A word comes before any that it holds.
constexpr auto kWeightWords = std::to_array<StyleWord>({{"thin", 100},
                                                        {"hairline", 100},
                                                        {"extralight", 200},
                                                        {"ultralight", 200},
                                                        {"light", 300},
                                                        {"medium", 500},
                                                        {"semibold", 600},
                                                        {"demi", 600},
                                                        {"extrabold", 800},
                                                        {"ultrabold", 800},
                                                        {"bold", 700},
                                                        {"black", 900},
                                                        {"heavy", 900}});
constexpr auto kWidthWords = std::to_array<StyleWord>({{"ultracondensed", 50},
                                                       {"extracondensed", 62.5F},
                                                       {"semicondensed", 87.5F},
                                                       {"condensed", 75},
                                                       {"narrow", 75},
                                                       {"semiexpanded", 112.5F},
                                                       {"extraexpanded", 150},
                                                       {"ultraexpanded", 200},
                                                       {"expanded", 125},
                                                       {"extended", 125}});

float value_of_word(std::string_view name, std::span<const StyleWord> words, float otherwise) {
  for (const auto& [word, value] : words) {
    if (name.find(word) != std::string_view::npos) return value;
  }
  return otherwise;
}

}  // namespace

void apply_style_name(std::string_view name, TextStyle& style) {
  std::string letters;
  for (const char letter : name) {
    if (letter != ' ' && letter != '-') letters += static_cast<char>(std::tolower(letter & 0x7F));
  }
  style.weight.value = value_of_word(letters, kWeightWords, 400);
  style.width = value_of_word(letters, kWidthWords, 100);
  style.italic = letters.find("italic") != letters.npos || letters.find("oblique") != letters.npos;
}

}  // namespace steadylight::design
