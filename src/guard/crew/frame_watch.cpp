#include "guard/crew/frame_watch.h"

namespace steadylight::guard {

void FrameWatch::reset(Instant now) {
  waiting_since_ = Instant::max();
  vitals_.reducer.owe(now);
  vitals_.looper.owe(Instant::max());
  vitals_.in_gpu_driver = false;
}

Instant FrameWatch::unanswered_since(Instant now, Duration patience, PollSet& polls) {
  // While frames flow this time never runs out, so their signals do not wake the supervisor.
  const Duration grace = patience / 3;
  const Instant last_pass = vitals_.reducer.last_beat();
  if (std::exchange(last_pass_, last_pass) != last_pass) waiting_since_ = Instant::max();
  if (now < last_pass + grace) {
    polls.wake_by(last_pass + grace);
    return Instant::max();
  }
  if (wait_for_any(wake_fds_, now).value_or(0).none()) {
    for (const int fd : wake_fds_) polls.add(fd);
    return waiting_since_ = Instant::max();
  }
  waiting_since_ = std::min(waiting_since_, now);
  polls.wake_by(now + grace);
  return waiting_since_;
}

Instant FrameWatch::owed_since(Instant now, Duration patience, PollSet& polls) {
  Instant since = unanswered_since(now, patience, polls);
  // The reducer hands its debt to the looper, so it is read first.
  for (Pulse* pulse : {&vitals_.reducer, &vitals_.looper}) {
    const Instant look = pulse->next_look(now, patience);
    if (look > now) polls.wake_by(look);
    since = std::min(since, pulse->owed_since());
  }
  return since;
}

}  // namespace steadylight::guard
