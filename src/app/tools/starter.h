#pragma once

#include <string>

#include "steadylight/base/result.h"

namespace steadylight::app {

struct StarterRequest {
  std::string design;
  /// By default the top-level frame with the most placeholders, and among those the largest.
  std::string root;
  /// Where the text will be saved. Paths in it are relative to this.
  std::string toml_path;
};

struct Starter {
  std::string root;
  std::string text;
};

/// The text of a first app.toml, with a binding to fill in for each placeholder.
Result<Starter> starter_toml(const StarterRequest& request);

}  // namespace steadylight::app
