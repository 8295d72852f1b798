#pragma once

#include <string>
#include <vector>

#include "steadylight/base/result.h"

// The installed fonts that have outlines. The first call loads fontconfig, which takes
// milliseconds.
namespace steadylight::assets {

struct SystemFace {
  std::string path;
  unsigned index = 0;
};

Result<std::vector<SystemFace>> system_faces_of(const std::string& family);

/// The faces of the family that fontconfig prefers among those that have `character`.
Result<std::vector<SystemFace>> system_faces_covering(char32_t character);

}  // namespace steadylight::assets
