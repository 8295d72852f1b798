#pragma once

#include <string>
#include <string_view>

#include "steadylight/base/result.h"

namespace steadylight::signals {

/// Sends one request line to the app that listens at `path`. Returns the lines of its answer, each
/// with its newline, without the closing "ok".
Result<std::string> ask_app(const std::string& path, std::string_view request);

}  // namespace steadylight::signals
