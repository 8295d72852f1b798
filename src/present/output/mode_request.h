#pragma once

#include <optional>
#include <string_view>

#include "steadylight/present/output.h"

namespace steadylight::present {

/// DisplaySettings::mode, or the content's size if that is empty.
struct ModeRequest {
  int width = 0;
  int height = 0;
  std::optional<double> hertz;
  /// The user named it.
  bool named = false;
  /// It need not be one that the screen lists.
  bool custom = false;

  /// At 60 Hz unless it says otherwise.
  Mode mode(PixelLayout layout) const;
};

Result<ModeRequest> read_mode_request(const DisplaySettings& settings);

}  // namespace steadylight::present
