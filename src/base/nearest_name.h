#pragma once

#include <span>
#include <string>
#include <string_view>

namespace steadylight {

/// The end of a message about an unknown name: "; the nearest is 'x'". Letter case is ignored.
/// Empty if no name is known.
std::string nearest_name_hint(std::string_view unknown, std::span<const std::string> known);

}  // namespace steadylight
