#include "steadylight/present/live_pacer.h"

#include <algorithm>

namespace steadylight::present {

LivePlan LivePacer::plan(const RefreshClock& clock, Instant now) const {
  if (frames_ == 0) {
    const std::int64_t target = clock.first_after(now + margin_);
    return {target, now, clock.time_of(target)};
  }
  const Duration lead = std::max(worst_cost_ + margin_, least_lead_);
  // One slow frame makes the next ones start early, but must not make them give up a refresh.
  const Duration needed = std::max(std::min(lead, clock.period() / 2), usual_cost_ + margin_);
  const std::int64_t target =
      std::max(clock.first_after(now + needed), last_refresh_ + 1 + extra_repeats());
  const Instant shown = clock.time_of(target);
  return {target, std::max(now, shown - lead), shown};
}

void LivePacer::finish(const LivePlan& plan, Instant presented, const PresentReport& report,
                       Rate rate) {
  // From the planned start, so that the time to wake up counts as cost.
  const Duration cost = std::max(presented - plan.start, Duration::zero());
  // The first frame fills every cache, and says nothing about the ones after it.
  const bool first = frames_ == 0;
  costs_[frames_++ % costs_.size()] = first ? std::min(cost, rate.span(1) / 4) : cost;

  auto recent = costs_;
  const auto end = recent.begin() + std::min(frames_, recent.size());
  const auto middle = recent.begin() + (end - recent.begin() - 1) / 2;
  std::nth_element(recent.begin(), middle, end);
  usual_cost_ = *middle;
  worst_cost_ = *std::max_element(middle, end);

  last_refresh_ = report.refresh;
  if (report.dropped || first) return;
  if (report.refresh > plan.target) {
    overload_.note_glitch();
  } else {
    overload_.note_on_time();
  }
  overload_.note_frame(cost + margin_ <= rate.span(extra_repeats()), report.time);
}

}  // namespace steadylight::present
