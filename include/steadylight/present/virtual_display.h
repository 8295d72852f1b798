#pragma once

#include "steadylight/present/display.h"

namespace steadylight::present {

/// What a test can do to a virtual display.
class VirtualControls {
 public:
  /// The display takes nothing at its next `refreshes` refreshes.
  virtual void stall(int refreshes) = 0;
  /// With no feedback, statistics are estimates.
  virtual void set_feedback(bool on) = 0;
  virtual void change_mode(const Mode& mode) = 0;
  virtual void set_plugged(bool plugged) = 0;

 protected:
  ~VirtualControls() = default;
};

/// Null unless `display` is a virtual one.
VirtualControls* virtual_controls(Display& display);

}  // namespace steadylight::present
