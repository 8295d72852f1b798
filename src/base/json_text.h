#pragma once

#include <string>
#include <string_view>

namespace steadylight {

/// `text` as a JSON string, with its quotes. Bytes that are no UTF-8 become U+FFFD, and control
/// characters are escaped, so the result is valid JSON and safe on a terminal.
std::string json_string(std::string_view text);

}  // namespace steadylight
