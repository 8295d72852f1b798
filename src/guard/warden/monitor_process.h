#pragma once

#include "guard/warden/lookout.h"

namespace steadylight::guard {

/// The monitor keeps this many buffers of a display mapped: its own, and those that are drawn in.
inline constexpr std::size_t kMonitorSlots = 2 * present::kMaxBuffers;

/// Which buffer the monitor is to look at. Its fd comes along when the slot has new memory.
struct Sight {
  std::size_t display = 0;
  std::int64_t spell = 0;
  /// Empty to look away.
  std::optional<std::size_t> slot;
  present::BufferShape shape;
  present::Rotation rotation = present::Rotation::None;
  Instant time;
};

using LinkToMonitor = Link<Sight, LampAlarm>;

/// The body of the monitor's process. Returns once `stop_fd` is readable.
Result<> run_monitor(Lookout lookout, OwnedFd socket, Pulse& pulse, int stop_fd);

}  // namespace steadylight::guard
