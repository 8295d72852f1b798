#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "geometry/primitives.h"

namespace steadylight::cli {

/// Reads WIDTHxHEIGHT.
std::optional<Size> parse_size(std::string_view text);

/// An Argument's check for that.
std::string check_size(const std::string& text);

}  // namespace steadylight::cli
