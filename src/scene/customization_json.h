#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "steadylight/base/result.h"
#include "steadylight/scene/customizations.h"

namespace steadylight::scene {

inline constexpr std::size_t kMaxCustomizationBytes = 64 << 20;

/// Reads the format of docs/customizations.md. Errors name the key and the cause.
Result<Customizations> parse_customizations(std::string_view json);

/// Errors name `path` too.
Result<Customizations> read_customizations(const std::string& path);

}  // namespace steadylight::scene
