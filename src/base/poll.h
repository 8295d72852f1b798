#pragma once

#include <bitset>
#include <span>

#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"

namespace steadylight {

inline constexpr std::size_t kMaxPolledFds = 32;

/// Blocks until one of `fds` is readable or hung up, and says which are. None is at the deadline,
/// or after a signal handler ran. Negative fds are skipped.
Result<std::bitset<kMaxPolledFds>> wait_for_any(std::span<const int> fds, Instant deadline);

}  // namespace steadylight
