#include "signals/table/feed.h"

#include <algorithm>
#include <cmath>

#include "signals/text/words.h"
#include "signals/wiring.h"

namespace steadylight::signals {
namespace {

/// How long before a viewer's timer is due we move it, so that we may be scheduled late.
constexpr Duration kTimerLead = std::chrono::milliseconds(150);

}  // namespace

Value storable(const Value& value, ValueType type) {
  if (!value.has_data) return {};
  if (type == ValueType::Text) return Value::of_text(cut_to(value.text, kMaxTextBytes));
  return std::isfinite(value.number) ? Value::of(value.number + 0.0) : Value{};
}

Feed::Feed(SignalTable table) : table_(std::move(table)), entries_(table_.shared().size()) {
  pending_.reserve(entries_.size());
  SharedTable& shared = table_.shared();
  ViewerSet viewers = 0;
  for (const SignalId id : table_.plan().catalogue().ids()) {
    entries_[index_of(id)].timeout = table_.plan().wiring().intake(id).timeout;
    entries_[index_of(id)].type = table_.plan().catalogue()[id].type;
    // An earlier reader may have died between a write and its announcement.
    shared.mark(id, shared.watchers(id));
    viewers |= shared.watchers(id);
  }
  shared.ring(viewers);
}

void Feed::put(SignalId id, const Value& value, Instant arrival, std::optional<Duration> period) {
  Entry& entry = entries_[index_of(id)];
  arrival = std::max(arrival, entry.sample.arrival);
  if (!entry.timeout && !period) entry.cadence.observe(arrival);
  const Duration timeout = entry.timeout ? *entry.timeout
                           : period      ? timeout_for(*period)
                                         : entry.cadence.timeout();
  entry.sample = {storable(value, entry.type), arrival};
  if (entry.sample.value.has_data && timeout != kNeverStale)
    entry.sample.deadline = arrival + timeout;
  if (entry.type == ValueType::Text) entry.sample.value.text = entry.text = entry.sample.value.text;
  if (!std::exchange(entry.pending, true)) pending_.push_back(id);
}

void Feed::flush(Instant now) {
  SharedTable& shared = table_.shared();
  ViewerSet too_late = 0;
  for (const SignalId id : pending_) {
    Entry& entry = entries_[index_of(id)];
    entry.pending = false;
    entry.audience = shared.write(id, entry.sample);
    for (const Viewer viewer : kViewers)
      if (entry.sample.deadline < shared.timer(viewer))
        too_late |= shared.watchers(id) & bit_of(viewer);
  }
  // Timers come first: a value must not be announced by a reader that dies before it can time out.
  for (const Viewer viewer : kViewers)
    if (shared.real_time() &&
        ((too_late & bit_of(viewer)) != 0 || now >= shared.timer(viewer) - kTimerLead))
      reset_timer(viewer, now);
  ViewerSet woken = 0;
  for (const SignalId id : pending_) woken |= shared.mark(id, entries_[index_of(id)].audience);
  shared.ring(woken);
  pending_.clear();
}

void Feed::reset_timer(Viewer viewer, Instant now) {
  SharedTable& shared = table_.shared();
  for (std::optional<std::uint32_t> seen; seen != shared.watch_count(viewer);) {
    seen = shared.watch_count(viewer);
    Instant earliest = Instant::max();
    for (std::size_t index = 0; index < shared.size(); ++index) {
      const auto id = static_cast<SignalId>(index);
      if ((shared.watchers(id) & bit_of(viewer)) == 0) continue;
      TextBuffer text;
      const Instant deadline = shared.read(id, text).deadline;
      if (deadline > now) {
        earliest = std::min(earliest, deadline);
      } else {
        // Setting the timer takes back an expiry that the viewer has not yet seen.
        shared.ring(shared.mark(id, bit_of(viewer) & ~shared.timed_out(id)));
      }
    }
    if (earliest != shared.timer(viewer)) shared.set_timer(viewer, earliest);
  }
}

std::optional<Instant> Feed::next_flush(Instant now) const {
  std::optional<Instant> next;
  for (const Viewer viewer : kViewers) {
    const Instant timer = table_.shared().timer(viewer);
    if (timer != Instant::max() && timer - kTimerLead > now)
      next = std::min(timer - kTimerLead, next.value_or(timer));
  }
  return next;
}

}  // namespace steadylight::signals
