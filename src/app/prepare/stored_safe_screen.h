#pragma once

#include <string>
#include <string_view>

#include "guard/safe/safe_screen.h"
#include "signals/table/table.h"

// The safe screen of an app that does not load.
namespace steadylight::app {

/// Where `steadylight safe-screen` writes by default: "app.safe" beside "app.toml".
std::string built_safe_screen_path(const std::string& toml_path);

/// Keeps `bytes` in `folder` as the last good safe screen, unless that is what it holds. A power
/// cut leaves the old file or the new one.
Result<> store_safe_screen(const std::string& folder, std::string_view bytes);

/// The last good one in `folder`, or else the one that was built beside the app.
Result<guard::SafeScreen> load_safe_screen(const std::string& folder, const std::string& toml_path);

/// A table for the screen's own sources. Its values are those that the driver last stored in
/// `folder`, or in the app's `[state] folder` if it had one.
Result<signals::SignalTable> make_safe_table(const guard::SafeScreen& screen,
                                             const std::string& folder,
                                             const std::string& toml_path, signals::Timing timing);

}  // namespace steadylight::app
