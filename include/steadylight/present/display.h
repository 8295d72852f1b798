#pragma once

#include <cstdint>
#include <string>

#include "steadylight/base/pixels.h"
#include "steadylight/base/result.h"
#include "steadylight/present/refresh_clock.h"

namespace steadylight::present {

/// The longest side of a display, in pixels.
inline constexpr int kMaxDisplaySide = 16384;

struct Mode {
  int width = 0;
  int height = 0;
  Rate rate;
  PixelLayout layout = PixelLayout::Argb8888;

  bool operator==(const Mode&) const = default;
};

/// One screen or window of an Output, which owns it. Pictures reach it through a SwapChain.
class Display {
 public:
  virtual ~Display() = default;

  /// Such as "HDMI-A-1".
  virtual const std::string& name() const = 0;
  /// With no screen plugged in, this is the last mode, or the size that was asked for.
  virtual const Mode& mode() const = 0;
  /// False while it is unplugged, switched off, hidden or taken by another program. Presents are
  /// then paced by a timer and dropped, so drawing is wasted.
  virtual bool visible() const = 0;
  /// Refreshes count from 0 at the output's start, and never go back.
  virtual RefreshClock clock() = 0;
  /// The first refresh that a frame presented now can reach.
  virtual std::int64_t next_refresh() = 0;
  /// Once it is on again, it lights with the next present, and never with the old picture.
  virtual void set_on(bool on) = 0;
  /// A copy of the last picture that it took. Empty before the first, and black while it is off.
  virtual Pixmap screenshot() const = 0;
};

}  // namespace steadylight::present
