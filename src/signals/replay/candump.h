#pragma once

#include <optional>
#include <string_view>

#include "signals/can/frame.h"
#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"

namespace steadylight::signals {

struct LogLine {
  std::optional<Duration> time;
  std::string_view interface;
  /// False for a remote or an error frame, which carry no signals.
  bool has_data = false;
  Frame frame;
};

/// Reads a line of `candump -l`, `(1.5) can0 123#AABB`, or of its screen format,
/// `(1.5) can0 123 [2] AA BB`. The time may be missing.
Result<LogLine> parse_log_line(std::string_view line);

/// Whether a file that starts with this line is meant as a candump log.
bool looks_like_log_line(std::string_view line);

}  // namespace steadylight::signals
