#include "app/loop/reducer_loop.h"

#include <thread>

#include "base/poll.h"

namespace steadylight::app {

ReducerLoop::ReducerLoop(Engine& engine, const Definition& definition,
                         std::shared_ptr<Exchange> exchange, const RendererSettings& settings)
    : engine_(engine),
      exchange_(std::move(exchange)),
      lockstep_(settings.lockstep),
      effects_(
          definition, engine.app().chimes,
          [shared = exchange_](Action action) {
            shared->tell_reducer([&](Exchange& box) { box.actions.push_back(std::move(action)); });
          },
          settings.audible),
      keys_(lockstep_ ? std::vector<std::string>() : engine.app().key_devices) {
  if (!settings.state_folder.empty()) {
    saver_.emplace(settings.state_folder, engine.app().state.save_interval);
  }
}

Result<> ReducerLoop::make_frame(int width, int height, const present::LivePlan& plan,
                                 FrameOrder& order) {
  const Instant began = monotonic_now();
  order.plan = plan;
  order.started = lockstep_ ? plan.shown : began;
  {
    const std::scoped_lock lock(exchange_->mutex);
    for (Action& action : exchange_->actions) engine_.post(std::move(action));
    exchange_->actions.clear();
    order.forced = std::exchange(exchange_->redraw, false);
  }
  if (std::exchange(size_, {width, height}) != std::array{width, height}) {
    engine_.fit(width, height);
    order.forced = true;
  }
  const auto passed = engine_.pass(order.started, plan.shown, order.patch);
  effects_.add(engine_.take_effects());
  if (auto stored = engine_.take_stored_values(); stored && saver_)
    saver_->save(std::move(*stored));
  if (!passed) return Failure(passed.error());
  policy_ = *passed;
  order.inputs = engine_.input_times();
  order.resolve_time = monotonic_now() - began;
  return {};
}

void ReducerLoop::take_keys() {
  for (std::string& key : keys_.read(monotonic_now())) {
    engine_.post(KeyPressed{std::move(key)});
    policy_ = UpdatePolicy::now();
  }
}

Result<bool> ReducerLoop::wait_for_work(Instant deadline, bool heed_signals) {
  polled_.assign({exchange_->reducer_bell.fd(), heed_signals ? engine_.wake_fd() : -1,
                  heed_signals ? engine_.surfaces().fd() : -1});
  for (const int fd : keys_.fds()) polled_.push_back(fd);
  SL_TRY_ASSIGN(const auto readable, wait_for_any(polled_, std::min(deadline, keys_.retry_time())));
  if (readable[0]) exchange_->reducer_bell.answer();
  take_keys();
  return readable[1] || readable[2];
}

/// The pacer knows only what past frames cost, and a change of theme costs ten times that. So a
/// first pass looks ahead, and a large change is drawn at once. A small one waits for the pacer's
/// start, and takes in what arrives until then.
Result<> ReducerLoop::make_frame_on_time(const Permit& permit, present::LivePlan plan,
                                         FrameOrder& order) {
  constexpr std::size_t kManyChanges = 48;
  const Instant latest_start = plan.start;
  plan.start =
      std::min(latest_start, std::max(plan.shown - permit.clock.period() * 2 / 5, monotonic_now()));
  std::this_thread::sleep_until(plan.start);
  take_keys();
  SL_TRY(make_frame(permit.shape.width, permit.shape.height, plan, order));
  if (order.patch.size() >= kManyChanges || monotonic_now() >= latest_start) return {};

  order.plan.start = plan.start = latest_start;
  bool changed = false;
  while (!changed && monotonic_now() < latest_start) {
    SL_TRY_ASSIGN(changed, wait_for_work(latest_start, true));
  }
  if (changed) {
    const FrameOrder ahead{
        .forced = order.forced, .resolve_time = order.resolve_time, .inputs = order.inputs};
    std::this_thread::sleep_until(latest_start);
    SL_TRY(make_frame(permit.shape.width, permit.shape.height, plan, order));
    order.forced |= ahead.forced;
    order.resolve_time += ahead.resolve_time;
    if (ahead.inputs.earliest) order.inputs = ahead.inputs;
  }
  order.started = monotonic_now() - order.resolve_time;
  return {};
}

Result<> ReducerLoop::run(FrameOrder order, guard::RendererVitals& vitals) {
  // The first frame is not held back, and is drawn even if the display list is empty.
  bool is_first = true;
  Instant last_shown;
  for (bool needed = true;;) {
    std::unique_lock lock(exchange_->mutex);
    if (exchange_->stop) return {};
    const std::optional<Permit> permit = exchange_->permit;
    const bool resized = permit && size_ != std::array{permit->shape.width, permit->shape.height};
    needed |= resized || exchange_->redraw || !exchange_->actions.empty() ||
              policy_.due <= monotonic_now();
    exchange_->reducer_awaits_permit = needed && !permit;
    lock.unlock();
    if (needed) vitals.reducer.owe(std::min(vitals.reducer.owed_since(), monotonic_now()));
    if (!needed || !permit) {
      SL_TRY_ASSIGN(const bool changed,
                    wait_for_work(needed ? Instant::max() : policy_.due, !needed));
      needed |= changed;
      continue;
    }

    // One frame for each refresh, also when frames change no pixel.
    const auto plan = permit->pacer.plan(permit->clock, std::max(monotonic_now(), last_shown));
    set_clock(permit->clock);
    if (is_first) {
      SL_TRY(make_frame(permit->shape.width, permit->shape.height, plan, order));
    } else {
      SL_TRY(make_frame_on_time(*permit, plan, order));
    }
    order.forced |= std::exchange(is_first, false);
    last_shown = plan.shown;
    needed = false;
    const bool has_frame = !order.patch.empty() || order.forced;
    if (has_frame) vitals.looper.owe(vitals.reducer.owed_since());
    vitals.reducer.beat(monotonic_now(), policy_.due);
    if (!has_frame) continue;
    lock.lock();
    exchange_->permit.reset();
    std::swap(exchange_->order, order);
    lock.unlock();
    exchange_->looper_bell.ring();
  }
}

}  // namespace steadylight::app
