#include "steadylight/base/color.h"

#include <charconv>
#include <cstdint>

namespace steadylight {

Result<Color> parse_color(std::string_view text) {
  std::uint32_t bits = 0;
  const char* end = text.data() + text.size();
  const bool sized = text.size() == 4 || text.size() == 7 || text.size() == 9;
  if (!sized || text[0] != '#' || std::from_chars(&text[1], end, bits, 16).ptr != end)
    return fail("'{}' is not a colour; write #rrggbb or #rrggbbaa", text);
  if (text.size() == 4) bits = ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11;
  if (text.size() != 9) bits = bits << 8 | 0xff;
  const auto channel = [&](int shift) { return static_cast<float>(bits >> shift & 0xff) / 255; };
  return Color{channel(24), channel(16), channel(8), channel(0)};
}

}  // namespace steadylight
