#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "guard/display/panels.h"
#include "guard/link.h"
#include "guard/monitor/lamp_board.h"
#include "guard/process/pulse.h"
#include "guard/safe/safe_screen.h"

// What an app gives the supervisor to run. The supervisor calls none of it in its own process.
namespace steadylight::guard {

/// A renderer's signs of life, in memory that it shares with the supervisor.
struct RendererVitals {
  explicit RendererVitals(int bell) : reducer(bell), looper(bell) {}

  Pulse reducer;
  Pulse looper;
  std::atomic<bool> in_gpu_driver = false;
};

/// What a renderer is given when it starts.
struct RendererPost {
  const LinkToSupervisor& link;
  RendererVitals& vitals;
  /// It returns when this is readable.
  int stop_fd = -1;
  /// Otherwise an earlier renderer of this template has run, and time has passed.
  bool is_first = true;
  /// An earlier renderer was lost inside the GPU's driver.
  bool avoids_gpu = false;
};

/// A loaded design, in the process from which its renderers are forked. The calls come in this
/// order, and only the last may start a thread.
class RendererTemplate {
 public:
  virtual ~RendererTemplate() = default;

  /// As designed.
  virtual PictureSize size() const = 0;
  /// Makes the first pass, which can still refuse the app.
  virtual Result<> rehearse(Instant now) = 0;
  /// Does what it can of a frame for the display, so that no renderer has to.
  virtual Result<> warm_up(PictureSize display, Instant now) = 0;
  /// The body of a renderer's process.
  virtual Result<> render(const RendererPost& post) = 0;
};

/// A process that is kept running beside the picture, such as a camera.
struct Service {
  std::string role;
  /// It should return on SIGTERM.
  std::function<Result<>()> body;
  /// Unless so, its failure before the first frame ends the run.
  bool may_fail = false;
};

/// One display's telltales, for the monitor.
struct WatchedLamps {
  LampRules rules;
  LampBoard board;
  /// How long one may be wrong. By default that follows from the refresh rate.
  std::optional<Duration> patience;
};

/// A display of an app that does not load. It has no renderer.
struct StandInDisplay {
  PictureSize size;
  /// Without one it shows the fault picture.
  std::optional<SafeDisplay> screen;
};

/// One version of an app.
struct Workload {
  signals::SignalTable table;
  /// One for each display.
  std::vector<PanelRule> panels = std::vector<PanelRule>(1);
  std::function<Result<std::unique_ptr<RendererTemplate>>(std::size_t display)> load;
  std::vector<Service> services;
  /// One for each display. Empty where there are none.
  std::vector<std::optional<WatchedLamps>> lamps;
  bool has_monitor = true;
  /// Gives the bytes of write_safe_screen().
  std::function<Result<std::string>()> prepare_safe_screen;
  /// If there are any, there is one for each display, and neither function is called.
  std::vector<StandInDisplay> stand_ins;
  std::string stands_in_because;
};

}  // namespace steadylight::guard
