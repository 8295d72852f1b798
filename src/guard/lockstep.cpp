#include <algorithm>

#include "base/log.h"
#include "guard/supervisor.h"

namespace steadylight::guard {
namespace {

/// Makes each frame once the display has taken the one before, on the virtual clock.
class Lockstep {
 public:
  explicit Lockstep(Supervisor& supervisor)
      : supervisor_(supervisor), settings_(supervisor.settings()), loop_(supervisor.loop()) {
    for (const ScreenFeed& feed : loop_.feeds()) {
      beats_.push_back({on_virtual_display() ? feed.display().clock() : present::RefreshClock()});
    }
  }

  Result<> run() {
    Crew& crew = supervisor_.crew();
    const bool ends_with_replay = !settings_.frames && !settings_.seconds;
    for (const Instant end = end_time(); !supervisor_.is_over();) {
      const Instant time = std::ranges::min(beats_, {}, &Beat::due).due();
      if (time >= end) break;
      supervisor_.context().virtual_now = time;
      crew.sources().step(time);
      crew.panels().update(loop_.output(), time);
      SL_TRY(take_display_changes());
      for (std::size_t display = 0; display < beats_.size(); ++display) {
        Beat& beat = beats_[display];
        if (beat.due() == time) SL_TRY(make_frame(display, beat.next++));
      }
      SL_TRY(show_frames(time));
      supervisor_.warden().take_alarms({});
      if (ends_with_replay && !crew.sources().next_due()) break;
    }
    return settings_.hold && !supervisor_.is_over() ? hold() : Result<>();
  }

 private:
  /// A display's place on the virtual clock.
  struct Beat {
    present::RefreshClock clock;
    std::int64_t next = 0;

    Instant due() const { return clock.time_of(next); }
  };

  bool on_virtual_display() const { return settings_.display.output.virtual_clock; }

  Instant end_time() const {
    Instant end = Instant::max();
    if (settings_.frames) end = beats_[0].clock.time_of(*settings_.frames - 1) + Duration(1);
    if (!settings_.seconds) return end;
    return std::min(end, Instant(std::max(from_seconds(*settings_.seconds), Duration(1))));
  }

  /// Draws the last frames again whenever a display changes.
  Result<> hold() {
    log_info("holding the last picture");
    while (!supervisor_.is_over()) {
      SL_TRY_ASSIGN(const bool changed, take_display_changes());
      if (!changed) {
        if (!supervisor_.is_over()) SL_TRY(supervisor_.tend_and_wait());
        continue;
      }
      for (std::size_t display = 0; display < beats_.size(); ++display) {
        SL_TRY(make_frame(display, beats_[display].next - 1));
      }
      SL_TRY(show_frames(loop_.output().now()));
    }
    return {};
  }

  Result<bool> take_display_changes() {
    SL_TRY(loop_.collect());
    if (!loop_.take_change()) return false;
    for (ScreenFeed& feed : loop_.feeds()) feed.take_back();  // It may be of the old size.
    supervisor_.warden().refresh();
    return true;
  }

  /// Asks again if the renderer is replaced before it answers.
  Result<> make_frame(std::size_t display, std::int64_t refresh) {
    ScreenFeed& feed = loop_.feeds()[display];
    const RendererKeeper& keeper = *supervisor_.crew().keepers()[display];
    const std::int64_t answers = supervisor_.answers();
    for (bool asked = false; supervisor_.answers() == answers && !supervisor_.is_over();) {
      PollSet polls;
      supervisor_.tend(monotonic_now(), polls);
      if (keeper.has_renderer() && !(asked && feed.lent_since())) {
        SL_TRY(feed.ask(beats_[display].clock, refresh));
        asked = true;
      }
      SL_TRY(supervisor_.wait(polls));
    }
    return {};
  }

  Result<> show_frames(Instant time) {
    Warden& warden = supervisor_.warden();
    while (warden.awaits_safe_screen() && !supervisor_.is_over())
      SL_TRY(supervisor_.tend_and_wait());
    PollSet unused;
    SL_TRY(warden.tend(time, unused));
    if (on_virtual_display()) {
      SL_TRY(loop_.output().wait(time));
    } else {
      for (ScreenFeed& feed : loop_.feeds()) SL_TRY(feed.chain().wait_until_waiting(0));
    }
    return loop_.collect();
  }

  Supervisor& supervisor_;
  const SupervisorSettings& settings_;
  OutputLoop& loop_;
  std::vector<Beat> beats_;
};

}  // namespace

Result<> run_in_lockstep(Supervisor& supervisor) {
  return Lockstep(supervisor).run();
}

}  // namespace steadylight::guard
