#pragma once

#include <cstdlib>
#include <string>

namespace steadylight {

/// Empty if the variable is not set, so an empty one counts as unset.
inline std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace steadylight
