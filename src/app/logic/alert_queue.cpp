#include "app/logic/alert_queue.h"

#include <algorithm>

namespace steadylight::app {

void AlertQueue::set_condition(std::size_t alert, std::optional<bool> holds, Instant now) {
  State& state = states_[alert];
  state.holds = holds.value_or(false);
  if (state.holds && !state.raised) state.raised = now;
  if (holds && !*holds) state = {};
}

void AlertQueue::keep_in(guard::KeptState& kept) {
  kept.keep_all(std::span(states_));
  kept.keep(shown_);
  kept.keep(shown_since_);
}

void AlertQueue::acknowledge() {
  if (shown_ && specs_[*shown_].acknowledge && states_[*shown_].raised) {
    states_[*shown_].dismissed = true;
  }
}

std::optional<std::size_t> AlertQueue::most_urgent() const {
  const auto rank = [&](std::size_t alert) {
    return std::pair(-specs_[alert].priority, *states_[alert].raised);
  };
  std::optional<std::size_t> best;
  for (std::size_t alert = 0; alert < specs_.size(); ++alert) {
    if (waits(alert) && (!best || rank(alert) < rank(*best))) best = alert;
  }
  return best;
}

AlertQueue::Decision AlertQueue::decide(Instant now) {
  if (shown_ >= specs_.size()) shown_.reset();  // It may come from a fault record's file.
  if (shown_ && specs_[*shown_].most_time && now >= shown_since_ + *specs_[*shown_].most_time) {
    states_[*shown_].dismissed = states_[*shown_].raised.has_value();
  }
  const auto best = most_urgent();
  const bool keeps_screen = shown_ && now < shown_since_ + specs_[*shown_].least_time &&
                            (!best || specs_[*best].priority <= specs_[*shown_].priority);
  if (!keeps_screen && best != shown_) {
    shown_ = best;
    shown_since_ = now;
  }
  Decision decision{.shown = shown_};
  for (std::size_t alert = 0; alert < specs_.size(); ++alert) {
    if (waits(alert) || alert == shown_) ++decision.count;
  }
  if (!shown_) return decision;
  decision.is_new = waits(*shown_) && !std::exchange(states_[*shown_].announced, true);
  const AlertSpec& spec = specs_[*shown_];
  for (const Duration time : {spec.least_time, spec.most_time.value_or(Duration::zero())}) {
    const Instant end = shown_since_ + time;
    if (end > now) decision.next_change = std::min(decision.next_change, end);
  }
  return decision;
}

}  // namespace steadylight::app
