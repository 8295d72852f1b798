#pragma once

#include <optional>

#include "app/spec/app_spec.h"
#include "guard/crew/workload.h"
#include "steadylight/app/run.h"

namespace steadylight::app {

/// What a service shows in place of an app that does not load.
struct StandIn {
  /// Of an app, it has only the displays and the paths that are known.
  AppSpec app;
  guard::Workload workload;
};

/// Where the last good safe screen is. A broken TOML cannot name the folder, so it has no say.
std::string safe_screen_folder(const std::string& toml_path, const RunOptions& options);

/// Whether there is a last good safe screen, and it is for other displays or modes than the app's.
bool names_other_displays(const AppSpec& app, const RunOptions& options);

/// The last good safe screen on its own sources, or else the fault picture. `app` is what could be
/// read of the TOML.
Result<StandIn> make_stand_in(const std::string& toml_path, std::optional<AppSpec> app,
                              const RunOptions& options, const Error& cause);

}  // namespace steadylight::app
