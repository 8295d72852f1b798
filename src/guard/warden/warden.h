#pragma once

#include <array>

#include "guard/crew/crew.h"
#include "guard/warden/monitor_keeper.h"
#include "guard/warden/safe_screens.h"

namespace steadylight::guard {

/// Decides what each display shows: its renderer's frames, or the safe screen.
///
/// The safe screen comes up when a frame is late or the monitor raises an alarm, and goes with the
/// next fresh frame. After two alarms in a short time the renderer is on probation: only the
/// monitor sees its frames, until they have been right for a while.
class Warden {
 public:
  /// Borrows all. With `covers_start`, the safe screen also stands in for a slow first frame.
  Warden(CrewContext& context, Crew& crew, OutputLoop& loop, bool covers_start);

  /// Presents it, or keeps it off the display.
  Result<> take_frame(std::size_t display, const FrameDone& frame);
  void take_flip(std::size_t display, const Flip& flip);
  void take_alarms(const PollSet& polls);
  /// After a display has changed, or something else has used the supervisor's view of the signals.
  void refresh() { safe_.refresh(); }

  /// Call it before each sleep, after the crew's. In lockstep, once for each step.
  Result<> tend(Instant now, PollSet& polls);
  /// A display needs the safe screen, whose pictures are still being drawn.
  bool awaits_safe_screen();
  void reap(Instant now);
  void dismiss();

 private:
  struct Case {
    bool has_picture = false;
    /// When the renderer's frame on the display came. Empty if it shows something else.
    std::optional<Instant> shown_since;
    Instant last_alarm = Instant::min();
    int alarms = 0;
    bool on_probation = false;
    /// On probation: since when the monitor has been content, and when to look at that.
    Instant right_since = Instant::max();
    Instant review_due;
  };

  void raise_safe_screen(std::size_t display);
  void watch_lateness(std::size_t display, PollSet& polls);
  void review_probation(std::size_t display, PollSet& polls);
  void take_alarm(const LampAlarm& alarm);

  CrewContext& context_;
  Crew& crew_;
  OutputLoop& loop_;
  bool covers_start_;
  SafeScreens safe_;
  MonitorKeeper monitor_;
  std::array<Case, kMaxDisplays> cases_;
  /// A frame has been shown, so what could have delayed it may start.
  bool is_under_way_ = false;
};

}  // namespace steadylight::guard
