#pragma once

#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>

#include "guard/process/poll_set.h"

namespace steadylight::guard {

/// Tells the supervisor since when a thread has had work that it has not finished. It lives in
/// shared memory. While the thread is busy, the supervisor looks at it on its own wake-ups, and no
/// system call is made. While the thread is idle, nobody wakes.
class Pulse {
 public:
  /// `bell` is an eventfd that wakes the supervisor.
  explicit Pulse(int bell) : bell_(bell) {}

  /// There is work from `since` on, which may be in the future, or Instant::max() for none.
  void owe(Instant since) {
    owed_since_ = since;
    if (since >= watched_from_.load()) return;
    watched_from_ = Instant::min();
    eventfd_write(bell_, 1);
  }

  /// The work was finished at `now`, and the next is due at `next`.
  void beat(Instant now, Instant next = Instant::max()) {
    last_beat_ = now;
    owe(std::max(next, now));
  }

  Instant owed_since() const { return owed_since_; }
  Instant last_beat() const { return last_beat_; }

  /// For the supervisor: when it must look again, so as to see work that is `patience` old. If
  /// work comes up that needs an earlier look, the bell rings.
  Instant next_look(Instant now, Duration patience) {
    const Instant beat = last_beat_;
    const Instant from = std::min(owed_since(), beat + patience > now ? beat : Instant::max());
    watched_from_ = from;
    return later_by(std::min(from, owed_since()), patience);
  }

 private:
  int bell_;
  std::atomic<Instant> owed_since_ = Instant::max();
  std::atomic<Instant> last_beat_ = Instant::min();
  /// The supervisor will look in time for all work that is owed since then or later.
  std::atomic<Instant> watched_from_ = Instant::min();
};

}  // namespace steadylight::guard
