#pragma once

#include <optional>
#include <vector>

#include "guard/display/output_loop.h"
#include "guard/safe/painter.h"
#include "guard/warden/safe_screen_source.h"

namespace steadylight::guard {

/// Keeps the safe screen live on the displays that have it up. Until it is prepared, or if it
/// cannot be, they show the fault picture. While none is up, it holds nothing and wakes nobody.
class SafeScreens {
 public:
  /// Borrows all.
  SafeScreens(CrewContext& context, const Workload& workload, OutputLoop& loop)
      : context_(context),
        workload_(workload),
        loop_(loop),
        source_(context, workload),
        screens_(loop.feeds().size()) {}

  SafeScreenSource& source() { return source_; }
  bool is_up(std::size_t display) const { return screens_[display].has_value(); }
  bool is_any_up() const;
  void raise(std::size_t display);
  void lower(std::size_t display);
  /// Paints anew, with all values read afresh.
  void refresh();

  /// Presents what has changed. Call it before each sleep.
  Result<> tend(PollSet& polls);

 private:
  struct Screen {
    std::optional<SafePainter> painter;
    bool asked_for_painter = false;
    bool needs_paint = true;
  };

  Result<SafePainter> make_painter(std::size_t display) const;
  void take_painter(std::size_t display);
  Result<> follow_inputs();
  Result<> paint(std::size_t display, Instant now);

  CrewContext& context_;
  const Workload& workload_;
  OutputLoop& loop_;
  SafeScreenSource source_;
  /// By display.
  std::vector<std::optional<Screen>> screens_;
  std::optional<signals::SignalView> view_;
  bool inputs_changed_ = false;
};

}  // namespace steadylight::guard
