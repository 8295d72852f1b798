#include "support/expectations.h"

#include <thread>

#include "steadylight/base/clock.h"

namespace steadylight::test {

bool eventually(const std::function<bool()>& holds) {
  const Instant deadline = monotonic_now() + std::chrono::seconds(90);
  while (!holds()) {
    if (monotonic_now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

}  // namespace steadylight::test
