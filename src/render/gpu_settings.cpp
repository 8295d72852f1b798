#include <charconv>
#include <utility>

#include "base/environment.h"
#include "base/log.h"
#include "render/gles/settings.h"

namespace steadylight::render {
namespace {

int samples_asked_for() {
  constexpr int kMostSamples = 16;
  const std::string text = environment_variable("STEADYLIGHT_GPU_SAMPLES");
  const char* end = text.data() + text.size();
  int samples = 0;
  if (std::from_chars(text.data(), end, samples).ptr == end && samples >= 0 &&
      samples <= kMostSamples)
    return samples;
  log_warning("STEADYLIGHT_GPU_SAMPLES is ignored: '{}' is no number from 0 to {}", text,
              kMostSamples);
  return 0;
}

}  // namespace

GpuSettings GpuSettings::from_environment() {
  GpuSettings settings{.device = environment_variable("STEADYLIGHT_GPU"),
                       .samples = samples_asked_for()};
  for (const auto& [name, below] :
       {std::pair{"HOME", "/.cache"}, {"XDG_CACHE_HOME", ""}, {"CACHE_DIRECTORY", ""}}) {
    if (const std::string folder = environment_variable(name); !folder.empty())
      settings.cache_folder = folder + below + "/steadylight";
  }
  return settings;
}

}  // namespace steadylight::render
