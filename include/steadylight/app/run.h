#pragma once

#include <optional>
#include <string>

#include "steadylight/app/definition.h"
#include "steadylight/present/output.h"
#include "steadylight/present/swap_chain.h"
#include "steadylight/render/renderer_kind.h"

namespace steadylight::app {

/// The options of `steadylight run`. An empty path turns its feature off, or takes the default.
struct RunOptions {
  present::OutputKind output = present::OutputKind::Auto;
  /// These replace the keys of the first `[display]`.
  std::string device;
  std::optional<int> device_fd;
  std::string connector;
  std::string mode;
  std::optional<present::Rotation> rotation;
  /// Shows frame times and damage.
  bool overlay = false;
  /// With `fast`, Auto is the CPU, so that runs repeat.
  render::RendererKind renderer = render::RendererKind::Auto;
  int threads = 1;
  std::optional<int> frames;
  std::optional<double> seconds;
  std::string screenshot;
  std::string record;
  /// The most frames a second that `record` keeps.
  double record_rate = 60;
  std::string frame_log;
  std::string socket;
  std::string state_folder;
  bool watch = false;
  /// Runs on the virtual clock, by default on the virtual display. No socket or state folder is
  /// used unless it is named.
  bool fast = false;
  /// With `fast`, keeps the last picture until the run is stopped.
  bool hold = false;
  /// If the app does not load, shows the last good safe screen and goes on. Under a service manager
  /// that sets NOTIFY_SOCKET, this is always so.
  bool service = false;
  /// A hardware watchdog to feed, such as "/dev/watchdog".
  std::string watchdog;
  /// A fault record to print and show, in place of the app's sources.
  std::string replay;
};

/// Runs an app until it ends. The calling process becomes its supervisor, and must have no other
/// thread. The app's functions run in child processes, which are restarted if they crash or hang.
Result<> run(const Definition& definition, const RunOptions& options = {});

}  // namespace steadylight::app
