#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace steadylight {

/// The first break of JSON's grammar, as "line 3, column 7: expected ':'". It is for text that
/// simdjson has refused, which gives no place. Empty if the cause is another, such as a number
/// out of range or a byte that is no UTF-8.
std::optional<std::string> find_json_mistake(std::string_view text);

}  // namespace steadylight
