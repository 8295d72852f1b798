#include <cstdlib>
#include <utility>

#include "render/gles/settings.h"

namespace steadylight::render {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

GpuSettings GpuSettings::from_environment() {
  GpuSettings settings{.device = variable("STEADYLIGHT_GPU")};
  for (const auto& [name, below] :
       {std::pair{"HOME", "/.cache"}, {"XDG_CACHE_HOME", ""}, {"CACHE_DIRECTORY", ""}}) {
    if (const std::string folder = variable(name); !folder.empty())
      settings.cache_folder = folder + below + "/steadylight";
  }
  return settings;
}

}  // namespace steadylight::render
