#include "guard/warden/lookout.h"

#include <algorithm>

namespace steadylight::guard {

Result<Lookout> Lookout::create(const Workload& workload, std::span<const Duration> periods) {
  Lookout lookout;
  std::vector<signals::SignalId> inputs;
  for (std::size_t display = 0; display < workload.lamps.size(); ++display) {
    Post& post = lookout.posts_.emplace_back();
    const std::optional<WatchedLamps>& lamps = workload.lamps[display];
    if (!lamps) continue;
    SL_TRY_ASSIGN(post.monitor, TelltaleMonitor::create(
                                    lamps->rules, workload.table.plan().catalogue(), lamps->board,
                                    lamps->patience.value_or(default_patience(periods[display]))));
    std::ranges::copy(post.monitor->inputs(), std::back_inserter(inputs));
  }
  SL_TRY_ASSIGN(lookout.view_,
                signals::SignalView::open(workload.table, signals::Viewer::Monitor, inputs));
  return lookout;
}

void Lookout::show(std::size_t display, const std::optional<ShownFrame>& frame,
                   std::int64_t spell) {
  Post& post = posts_[display];
  post.spell = spell;
  if (frame) {
    post.monitor->show(*frame);
  } else {
    post.monitor->look_away();
  }
}

std::vector<LampAlarm> Lookout::check(Instant now) {
  std::vector<LampAlarm> alarms;
  const auto changed = view_->update(now);
  for (std::size_t display = 0; display < posts_.size(); ++display) {
    Post& post = posts_[display];
    const auto verdict =
        post.monitor ? post.monitor->check(view_->values(), changed, now) : std::nullopt;
    if (!verdict) continue;
    LampAlarm& alarm = alarms.emplace_back(LampAlarm{display, post.spell, verdict->fault});
    verdict->message.copy(alarm.message.data(), alarm.message.size() - 1);
  }
  return alarms;
}

Instant Lookout::next_check() const {
  Instant next = Instant::max();
  for (const Post& post : posts_) {
    if (post.monitor) next = std::min(next, post.monitor->next_check());
  }
  return next;
}

}  // namespace steadylight::guard
