#include "app/surfaces/hub.h"

#include <algorithm>

#include "base/log.h"
#include "base/poll.h"

namespace steadylight::app {

SurfaceHub::SurfaceHub(HubSettings settings)
    : settings_(std::move(settings)),
      gate_(settings_.gate),
      seats_(settings_.gate.surfaces.size()),
      slots_(seats_.size()),
      thread_([this] { run(); }) {}

SurfaceHub::~SurfaceHub() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.ring();
  thread_.join();
}

void SurfaceHub::begin_frame(const present::RefreshClock& clock, Instant shown) {
  news_.answer();
  const std::scoped_lock lock(mutex_);
  moment_ = {clock, shown, moment_.frame + 1};
}

SurfaceHub::Latched SurfaceHub::latch(std::size_t surface, bool wanted) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[surface];
  if (std::exchange(slot.wanted, wanted) != wanted || (wanted && settings_.lockstep)) {
    slot.may_release = wanted;
    wake_.ring();
  }
  if (wanted && settings_.lockstep && !slot.late) {
    slot.late = !answers_.wait_for(lock, settings_.patience,
                                   [&] { return slot.answered == moment_.frame; });
    if (slot.late) {
      log_warning("the producer of '{}' does not answer; the virtual clock goes on without it",
                  settings_.gate.surfaces[surface].tag);
    }
  }
  const Instant expires = slot.newest.captured + settings_.gate.surfaces[surface].timeout;
  const bool expired = slot.newest.video && expires <= moment_.shown;
  if (expired) slot.newest = {};
  const displaylist::VideoFrame* video = wanted ? slot.newest.video.get() : nullptr;
  const bool is_new = video != nullptr && slot.newest.number != slot.statistics.shown_frame;
  if (is_new) {
    slot.statistics.shown_frame = slot.newest.number;
    slot.statistics.shown_refresh =
        moment_.clock.first_after(moment_.shown - moment_.clock.period() / 2);
  }
  if ((std::exchange(slot.in_use, video) != video || expired) && wanted) {
    slot.may_release = true;
    wake_.ring();
  }
  return video != nullptr ? Latched{slot.newest.video, expires} : Latched{};
}

void SurfaceHub::run() {
  for (std::vector<int> fds;;) {
    wake_.answer();
    if (const std::scoped_lock lock(mutex_); stopping_) return;
    gate_.step(
        [this](std::size_t surface, SurfaceSession session) { seat(surface, std::move(session)); });
    fds.assign(1, wake_.fd());
    Instant due = gate_.watch(fds);
    for (std::size_t surface = 0; surface < seats_.size(); ++surface) {
      if (const Result<bool> served = serve(surface, due); !served || !*served) {
        dismiss(surface, served);
        due = {};
      }
      if (const auto& session = seats_[surface].session)
        fds.insert(fds.end(), {session->socket(), session->fence()});
    }
    if (const auto waited = wait_for_any(fds, due); !waited)
      return log_error("external surfaces have stopped: {}", waited.error().message);
  }
}

/// The last frame of the producer before stays until its timeout, so a change of size shows no gap.
void SurfaceHub::seat(std::size_t surface, SurfaceSession session) {
  if (const auto& before = seats_[surface].session)
    send_refusal(before->socket(), "another producer has registered for the surface");
  seats_[surface] = {std::move(session), true};
  const std::scoped_lock lock(mutex_);
  slots_[surface].statistics = {};
  slots_[surface].newest.number = 0;
}

void SurfaceHub::dismiss(std::size_t surface, const Result<bool>& served) {
  if (!served) {
    send_refusal(seats_[surface].session->socket(), served.error().message);
    log_warning("dropped the producer of '{}': {}", settings_.gate.surfaces[surface].tag,
                served.error().message);
  }
  seats_[surface] = {.ever_taken = true};
  const std::scoped_lock lock(mutex_);
  slots_[surface].newest = {};
  news_.ring();
}

/// Returns false if the producer has gone. No call that a producer could block holds the lock.
Result<bool> SurfaceHub::serve(std::size_t surface, Instant& due) {
  Seat& seat = seats_[surface];
  std::unique_lock lock(mutex_);
  const Moment moment = moment_;
  const Slot slot = slots_[surface];
  slots_[surface].may_release = false;
  lock.unlock();
  if (seat.session) {
    SurfaceSession& session = *seat.session;
    if (slot.may_release) SL_TRY(session.release_all_but(slot.newest.video.get(), slot.in_use));
    const Instant now = settings_.lockstep ? moment.shown : monotonic_now();
    SL_TRY_ASSIGN(const bool alive, session.take_call(settings_.lockstep ? now : Instant(), now));
    if (!alive) return false;
    SL_TRY_ASSIGN(std::optional<FinishedFrame> frame, session.take_finished());
    if (frame) {
      seat.last_finished_in = moment.frame;
      lock.lock();
      std::swap(slots_[surface].newest, *frame);
      if (slots_[surface].wanted) news_.ring();
      lock.unlock();
    }
    if (slot.wanted && session.awaited_start()) {
      SL_TRY(start_if_due(seat, slot.statistics, moment, due));
    } else {
      seat.target.reset();
    }
  }
  if (settings_.lockstep && slot.wanted) note_answer(surface, moment);
  return true;
}

/// A start is sent at the refresh before its target. In lockstep, the target is the frame in hand.
Result<> SurfaceHub::start_if_due(Seat& seat, RenderStart start, const Moment& moment,
                                  Instant& due) const {
  const present::RefreshClock& clock = moment.clock;
  const Instant earliest = *seat.session->awaited_start();
  if (settings_.lockstep) {
    if (earliest > moment.shown) return {};
    seat.target = clock.first_after(moment.shown - Duration(1));
  } else {
    const Instant now = monotonic_now();
    const std::int64_t next = clock.first_after(now);
    if (!seat.target) seat.target = std::max(next + 1, clock.first_after(earliest - Duration(1)));
    if (*seat.target > next) {
      due = std::min(due, clock.time_of(*seat.target - 1));
      return {};
    }
    seat.target = next;
  }
  start.target = {*seat.target, clock.time_of(*seat.target), clock.rate};
  seat.target.reset();
  return seat.session->send_start(start);
}

void SurfaceHub::note_answer(std::size_t surface, const Moment& moment) {
  const Seat& seat = seats_[surface];
  const bool answered =
      seat.session ? seat.session->fence() < 0 &&
                         (seat.last_finished_in == moment.frame || seat.session->awaited_start())
                   : seat.ever_taken;
  if (!answered) return;
  const std::scoped_lock lock(mutex_);
  slots_[surface].answered = moment.frame;
  slots_[surface].late = false;
  answers_.notify_one();
}

}  // namespace steadylight::app
