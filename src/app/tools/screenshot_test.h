#pragma once

#include <string>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::app {

struct ScreenshotTest {
  std::string toml_path;
  /// Replaces the times of `[test]`.
  std::vector<double> seconds;
  /// Stores the pictures instead of comparing them.
  bool update = false;
};

/// Prints a line for each time. Where a picture differs, it saves the actual one and the
/// difference beside the stored one, and fails in the end.
Result<> run_screenshot_test(const ScreenshotTest& test);

}  // namespace steadylight::app
