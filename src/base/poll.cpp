#include "base/poll.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/check.h"
#include "base/timespec.h"

namespace steadylight {

Result<std::bitset<kMaxPolledFds>> wait_for_any(std::span<const int> fds, Instant deadline) {
  SL_CHECK(fds.size() <= kMaxPolledFds);
  std::array<pollfd, kMaxPolledFds> polled;
  std::ranges::transform(fds, polled.begin(), [](int fd) { return pollfd{fd, POLLIN, 0}; });
  const bool is_timed = deadline != Instant::max();
  timespec left{};
  if (is_timed) {
    const Instant now = monotonic_now();
    left = to_timespec(std::max(deadline, now) - now);
  }
  if (ppoll(polled.data(), fds.size(), is_timed ? &left : nullptr, nullptr) < 0 && errno != EINTR) {
    return fail_errno("poll");
  }
  std::bitset<kMaxPolledFds> readable;
  for (std::size_t index = 0; index < fds.size(); ++index)
    readable[index] = polled[index].revents != 0;
  return readable;
}

}  // namespace steadylight
