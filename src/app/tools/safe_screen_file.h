#pragma once

#include <optional>
#include <string>

#include "steadylight/app/definition.h"

namespace steadylight::app {

struct SafeScreenRequest {
  /// By default the app's file with the ending ".safe", where a service looks for it.
  std::string path;
  /// If given, a PNG of the first display's safe screen goes there.
  std::string preview;
  /// The time of the replay that the preview shows. Without it no source is opened.
  std::optional<double> seconds;
};

/// Prepares the safe screen of an app that loads, and writes its file. Returns the file's path.
Result<std::string> build_safe_screen(const Definition& definition,
                                      const SafeScreenRequest& request);

}  // namespace steadylight::app
