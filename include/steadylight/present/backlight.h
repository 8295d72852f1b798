#pragma once

#include <optional>
#include <string>

#include "steadylight/base/owned_fd.h"

namespace steadylight::present {

/// A screen's backlight. It never goes below its floor, so a wrong value cannot hide the gauges.
class Backlight {
 public:
  /// `device` is a name in /sys/class/backlight, or a path; empty takes the only one there is.
  /// `floor` is from 0 to 1.
  static Result<Backlight> open(const std::string& device, double floor);

  /// `level` is from 0 to 1. With no data it is full brightness. Writes only what changes.
  Result<> set(std::optional<double> level);

 private:
  std::string path_;
  OwnedFd brightness_;
  double floor_ = 0;
  long steps_ = 0;
  long written_ = -1;
};

}  // namespace steadylight::present
