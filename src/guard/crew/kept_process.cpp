#include "guard/crew/kept_process.h"

namespace steadylight::guard {

void KeptProcess::tend(Instant now, PollSet& polls) {
  if (is_due_to_start(now)) start(now);
  if (!child_) return polls.wake_by(start_due_);
  if (pulse_) watch(now, polls);
}

void KeptProcess::start(Instant now) {
  started_ = now;
  behind_since_ = Instant::max();
  if (pulse_) pulse_->owe(now);
  auto child = Child::start(service_.role, service_.body);
  if (!child) return note_end({Fate::Kind::Failed, child.error().message}, now);
  context_.board.note_process(service_.role, child_.emplace(std::move(*child)).pid());
}

void KeptProcess::watch(Instant now, PollSet& polls) {
  constexpr Duration kHalf = kPatience / 2;
  if (now < later_by(pulse_->owed_since(), kHalf)) {
    behind_since_ = Instant::max();
    return polls.wake_by(pulse_->next_look(now, kHalf));
  }
  if (behind_since_ > now || pulse_->owed_since() >= behind_since_) behind_since_ = now;
  if (now < behind_since_ + kHalf) return polls.wake_by(behind_since_ + kHalf);
  child_->kill_as_hung();
}

void KeptProcess::reap(Instant now) {
  const std::optional<Fate> fate = child_ ? child_->reap() : std::nullopt;
  if (!fate) return;
  child_.reset();
  note_end(*fate, now);
}

void KeptProcess::note_end(const Fate& fate, Instant now) {
  // A camera can take seconds to find that its device is missing.
  constexpr Duration kEarlyFailure = std::chrono::seconds(10);
  const bool gave_up = fate.is_own_doing() || fate.kind == Fate::Kind::Finished;
  start_due_ =
      now + backoff_.after_end(now < started_ + (gave_up ? kEarlyFailure : Backoff::kEarly));
  context_.note_end(service_.role, fate, service_.may_fail);
}

void KeptProcess::dismiss(int signal) const {
  if (child_) child_->send_signal(signal);
}

}  // namespace steadylight::guard
