#include "steadylight/present/backlight.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/file.h"
#include "base/matching_paths.h"
#include "base/nearest_name.h"

namespace steadylight::present {
namespace {

Result<std::string> find_backlight(const std::string& device) {
  if (device.find('/') != std::string::npos) return device;
  const std::string folder = "/sys/class/backlight/";
  std::vector<std::string> names = matching_paths(folder + "*");
  for (std::string& name : names) name.erase(0, folder.size());
  if (names.empty()) return fail("{} has no backlight; load the panel's driver", folder);
  if (device.empty() && names.size() == 1) return folder + names[0];
  if (device.empty())
    return fail("{} has several backlights; name one, such as '{}'", folder, names[0]);
  if (std::count(names.begin(), names.end(), device) > 0) return folder + device;
  return fail("{} has no backlight '{}'{}", folder, device, nearest_name_hint(device, names));
}

}  // namespace

Result<Backlight> Backlight::open(const std::string& device, double floor) {
  if (!(floor >= 0 && floor <= 1)) return fail("a backlight's floor must be from 0 to 1");
  SL_TRY_ASSIGN(const std::string folder, find_backlight(device));
  SL_TRY_ASSIGN(const std::string steps, read_file(folder + "/max_brightness", 64));
  Backlight backlight;
  backlight.path_ = folder + "/brightness";
  backlight.floor_ = floor;
  backlight.steps_ = std::strtol(steps.c_str(), nullptr, 10);
  if (backlight.steps_ < 1) return fail("{}/max_brightness is no number above 0", folder);
  backlight.brightness_.reset(::open(backlight.path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!backlight.brightness_) return fail_errno(fmt::format("cannot write {}", backlight.path_));
  return backlight;
}

Result<> Backlight::set(std::optional<double> level) {
  const double share = level && std::isfinite(*level) ? std::clamp(*level, 0.0, 1.0) : 1.0;
  const auto steps = static_cast<double>(steps_);
  const long lowest = std::max(1L, std::lround(std::ceil(floor_ * steps)));
  const long step = std::max(lowest, std::lround(share * steps));
  if (step == written_) return {};
  const std::string text = fmt::format("{}\n", step);
  if (pwrite(brightness_.get(), text.data(), text.size(), 0) < 0) {
    return fail_errno(fmt::format("cannot write {}", path_));
  }
  written_ = step;
  return {};
}

}  // namespace steadylight::present
