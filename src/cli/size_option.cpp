#include "cli/size_option.h"

#include <charconv>

namespace steadylight::cli {

std::optional<Size> parse_size(std::string_view text) {
  constexpr float kLongestSide = 1e6F;
  const auto side = [](std::string_view digits) {
    float value = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return read.ptr == digits.data() + digits.size() && value <= kLongestSide ? value : 0;
  };
  const std::size_t cut = text.find_first_of("xX");
  if (cut == std::string_view::npos) return std::nullopt;
  const Size size{side(text.substr(0, cut)), side(text.substr(cut + 1))};
  return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
}

std::string check_size(const std::string& text) {
  return parse_size(text) ? "" : "expected a width and a height above 0, such as 1920x720";
}

}  // namespace steadylight::cli
