#pragma once

#include <glob.h>

#include <string>
#include <vector>

namespace steadylight {

/// The paths that match a shell pattern, sorted.
inline std::vector<std::string> matching_paths(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace steadylight
