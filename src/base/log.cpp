#include "base/log.h"

#include <cstdio>

namespace steadylight {

std::string printable(std::string_view text) {
  std::string shown;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < 0x20 || byte == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += character;
    }
  }
  return shown;
}

void log_message(std::string_view level, std::string_view message) {
  std::string text = fmt::format("steadylight: {}", level);
  for (std::size_t end = 0; (end = message.find('\n')) != std::string_view::npos;) {
    text += printable(message.substr(0, end)) + "\n  ";
    message.remove_prefix(end + 1);
  }
  text += printable(message) + '\n';
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace steadylight
