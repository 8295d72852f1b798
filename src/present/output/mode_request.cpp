#include "present/output/mode_request.h"

#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <string>

namespace steadylight::present {
namespace {

constexpr double kMaxHertz = 1000;

bool take_word(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

template <typename Number>
bool take_number(std::string_view& text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

bool parse_mode_text(std::string_view written, ModeRequest& request) {
  std::string plain;
  for (const unsigned char letter : written) {
    if (std::isspace(letter) == 0) plain += static_cast<char>(std::tolower(letter));
  }
  std::string_view text = plain;
  if (!take_number(text, request.width)) return false;
  if (!take_word(text, "x") && !take_word(text, "×")) return false;
  if (!take_number(text, request.height)) return false;
  if (take_word(text, "@")) {
    if (!take_number(text, request.hertz.emplace())) return false;
    take_word(text, "hz");
  }
  request.custom = take_word(text, "custom");
  return text.empty();
}

}  // namespace

Mode ModeRequest::mode(PixelLayout layout) const {
  const std::int64_t millihertz = std::llround(hertz.value_or(60) * 1000);
  const std::int64_t common = std::gcd(millihertz, 1000);
  return {width, height, Rate{millihertz / common, 1000 / common}, layout};
}

Result<ModeRequest> read_mode_request(const DisplaySettings& settings) {
  ModeRequest request{settings.width, settings.height, {}, !settings.mode.empty()};
  if (request.named && !parse_mode_text(settings.mode, request)) {
    return fail("'{}' is not a mode; write it like 1920x720, 1920x720@60 or 1920x720@60 custom",
                settings.mode);
  }
  if (request.width < 1 || request.height < 1 || request.width > kMaxDisplaySide ||
      request.height > kMaxDisplaySide) {
    return fail("a display cannot be {}x{}; each side must be from 1 to {} pixels", request.width,
                request.height, kMaxDisplaySide);
  }
  if (request.hertz && !(*request.hertz >= 1 && *request.hertz <= kMaxHertz)) {
    return fail("mode '{}': the rate must be from 1 to {} Hz", settings.mode, kMaxHertz);
  }
  return request;
}

}  // namespace steadylight::present
