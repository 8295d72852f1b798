#include "app/bind/watchers.h"

#include <algorithm>

namespace steadylight::app {

Watcher& Watchers::add() {
  Watcher& watcher = watchers_.emplace_back();
  wake(watcher);
  return watcher;
}

const Reading& Watchers::read(Watcher* reader, const Formula& formula,
                              const signals::Wanted& wanted) {
  Reading& reading = readings_.emplace_back();
  reading.expression = problems_.take(
      formula.origin, signals::Expression::compile(formula.text, catalogue_, wanted));
  if (!reading.expression) return reading;
  reading.state = reading.expression->new_state();
  kept_.keep_all(std::span(reading.state.cells));
  Watcher& evaluator = watchers_.emplace_back();
  evaluator.evaluates = true;
  evaluator.task = [this, &reading, reader](Instant now) { return evaluate(reading, reader, now); };
  depend(evaluator, reading.expression->inputs());
  wake(evaluator);
  return reading;
}

UpdatePolicy Watchers::evaluate(Reading& reading, Watcher* reader, Instant now) {
  const signals::Value value = reading.expression->evaluate(values_, now, reading.state);
  if (value != reading.value) {
    reading.text = value.text;
    reading.value = {value.has_data, value.number, reading.text};
    if (reader) wake(*reader);
  }
  return UpdatePolicy::at(reading.state.next_change.value_or(Instant::max()));
}

void Watchers::depend(Watcher& reader, std::span<const signals::SignalId> ids) {
  for (const signals::SignalId id : ids) by_signal_[index_of(id)].push_back(&reader);
}

std::vector<signals::SignalId> Watchers::signals() const {
  std::vector<signals::SignalId> ids = catalogue_.ids();
  std::erase_if(ids, [&](signals::SignalId id) { return by_signal_[index_of(id)].empty(); });
  return ids;
}

void Watchers::wake(Watcher& watcher) {
  if (std::exchange(watcher.queued, true)) return;
  (watcher.evaluates ? awake_evaluators_ : awake_).push_back(&watcher);
}

void Watchers::resume() {
  resuming_ = true;
  for (Watcher& watcher : watchers_) wake(watcher);
}

void Watchers::wake_readers(std::span<const signals::SignalId> changed) {
  for (const signals::SignalId id : changed) {
    for (Watcher* reader : by_signal_[index_of(id)]) wake(*reader);
  }
}

void Watchers::wake_due(Instant now) {
  std::erase_if(timed_, [&](Watcher* watcher) {
    if (watcher->due > now) return false;
    watcher->due = Instant::max();
    wake(*watcher);
    return true;
  });
}

void Watchers::run_one(Watcher& watcher, Instant now) {
  watcher.queued = false;
  const bool was_timed = watcher.due != Instant::max();
  watcher.due = watcher.task(now).due;
  const bool is_timed = watcher.due != Instant::max();
  if (is_timed && !was_timed) timed_.push_back(&watcher);
  if (was_timed && !is_timed) std::erase(timed_, &watcher);
}

void Watchers::run(std::span<const signals::Value> values, Instant now) {
  values_ = values;
  for (Watcher* evaluator : awake_evaluators_) run_one(*evaluator, now);
  awake_evaluators_.clear();
  // NOLINTNEXTLINE(modernize-loop-convert): tasks add to the list
  for (std::size_t next = 0; next < awake_.size(); ++next) run_one(*awake_[next], now);
  awake_.clear();
}

UpdatePolicy Watchers::policy() const {
  UpdatePolicy soonest = awake_.empty() ? UpdatePolicy::idle() : UpdatePolicy::now();
  for (const Watcher* watcher : timed_) soonest = soonest | UpdatePolicy::at(watcher->due);
  return soonest;
}

}  // namespace steadylight::app
