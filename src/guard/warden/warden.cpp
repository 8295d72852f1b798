#include "guard/warden/warden.h"

namespace steadylight::guard {
namespace {

/// Alarms that are further apart have nothing to do with each other.
constexpr Duration kAlarmMemory = std::chrono::seconds(10);
/// Longer than the dark half of any blink.
constexpr Duration kProbation = std::chrono::seconds(2);
constexpr Duration kSlowStart = std::chrono::seconds(2);

}  // namespace

Warden::Warden(CrewContext& context, Crew& crew, OutputLoop& loop, bool covers_start)
    : context_(context),
      crew_(crew),
      loop_(loop),
      covers_start_(covers_start),
      safe_(context, crew.workload(), loop),
      monitor_(context, crew.workload(), loop.feeds()) {
  cases_.fill({.has_picture = loop.first_shown().has_value()});
}

void Warden::raise_safe_screen(std::size_t display) {
  safe_.raise(display);
  monitor_.look_away(display);
  cases_[display].shown_since.reset();
  // Only a frame takes it down again, and the renderer may find that nothing has changed.
  loop_.feeds()[display].ask_for_redraw();
}

Result<> Warden::take_frame(std::size_t display, const FrameDone& frame) {
  if (!frame.drawn) return {};
  ScreenFeed& feed = loop_.feeds()[display];
  Case& state = cases_[display];
  if (state.on_probation) {
    const Instant now = context_.now();
    if (const auto buffer = feed.withhold()) monitor_.show_withheld(display, *buffer, now);
    state.right_since = std::min(state.right_since, now);
    return {};
  }
  if (safe_.is_up(display) && context_.now() > frame.work.started + feed.patience()) {
    feed.withhold();  // Its values are older than those of the safe screen.
    feed.ask_for_redraw();
    return {};
  }
  safe_.lower(display);
  return feed.present(frame, loop_.log());
}

void Warden::take_flip(std::size_t display, const Flip& flip) {
  Case& state = cases_[display];
  is_under_way_ = state.has_picture = true;
  if (state.on_probation) return;
  if (flip.by_renderer() && !flip.report.dropped && !safe_.is_up(display)) {
    state.shown_since = context_.virtual_now.value_or(flip.report.time);
    return monitor_.show_flip(display, *state.shown_since);
  }
  state.shown_since.reset();
  monitor_.look_away(display);
}

void Warden::take_alarms(const PollSet& polls) {
  for (const LampAlarm& alarm : monitor_.take_alarms(polls)) take_alarm(alarm);
}

void Warden::take_alarm(const LampAlarm& alarm) {
  const Instant now = context_.now();
  Case& state = cases_[alarm.display];
  state.alarms = now < state.last_alarm + kAlarmMemory ? std::min(state.alarms + 1, 3) : 1;
  state.last_alarm = now;
  state.right_since = Instant::max();
  if (state.on_probation) return monitor_.look_away(alarm.display);

  RendererKeeper& keeper = *crew_.keepers()[alarm.display];
  context_.faults.note({keeper.role(), alarm.message.data(), now});
  // On the virtual clock a new renderer would draw the same again.
  state.on_probation = state.alarms > 1 || context_.lockstep();
  state.review_due = now + kProbation / 2;
  // A lamp also freezes when its renderer is only short of time.
  const bool drew_wrongly = alarm.fault != Verdict::Fault::Frozen;
  if (!context_.lockstep() && (drew_wrongly || state.alarms == 2))
    keeper.replace_renderer(drew_wrongly && state.alarms > 1, now);
  raise_safe_screen(alarm.display);
}

void Warden::watch_lateness(std::size_t display, PollSet& polls) {
  if (safe_.is_up(display) || context_.lockstep()) return;
  if (crew_.keepers().empty()) return raise_safe_screen(display);
  const RendererKeeper& keeper = *crew_.keepers()[display];
  const bool has_picture = cases_[display].has_picture;
  // A first frame may take its time, since nothing false is on the display.
  Instant due = keeper.late_since();
  if (!has_picture && !keeper.is_in_outage())
    due = covers_start_ ? later_by(due, kSlowStart) : Instant::max();
  if (context_.now() < due) return polls.wake_by(due);
  raise_safe_screen(display);
  if (has_picture && !keeper.is_in_outage()) {
    context_.faults.note({keeper.role(),
                          fmt::format("a frame of the {} was due and did not come", keeper.role()),
                          context_.now()});
  }
}

void Warden::review_probation(std::size_t display, PollSet& polls) {
  Case& state = cases_[display];
  const Instant now = context_.now();
  if (now >= state.review_due) {
    state.on_probation = now < later_by(state.right_since, kProbation);
    state.review_due = now + kProbation / 2;
    if (!state.on_probation) monitor_.look_away(display);
    loop_.feeds()[display].ask_for_redraw();
  }
  polls.wake_by(state.review_due);
}

Result<> Warden::tend(Instant now, PollSet& polls) {
  SL_TRY_ASSIGN(const bool monitor_is_new, monitor_.tend(now, polls));
  for (std::size_t display = 0; display < loop_.feeds().size(); ++display) {
    Case& state = cases_[display];
    watch_lateness(display, polls);
    if (!loop_.feeds()[display].display().visible()) {
      state.shown_since.reset();
      monitor_.look_away(display);
    }
    if (monitor_is_new) {
      state.right_since = Instant::max();
      if (state.shown_since) monitor_.show_flip(display, *state.shown_since);
    }
    if (state.on_probation) review_probation(display, polls);
  }
  SL_TRY(safe_.tend(polls));
  if (is_under_way_ && !context_.lockstep()) safe_.source().prepare();
  return {};
}

bool Warden::awaits_safe_screen() {
  return safe_.is_any_up() && safe_.source().state() == SafeScreenState::Preparing;
}

void Warden::reap(Instant now) {
  safe_.source().reap();
  monitor_.reap(now);
}

void Warden::dismiss() {
  safe_.source().dismiss();
  monitor_.dismiss();
}

}  // namespace steadylight::guard
