#pragma once

#include <array>
#include <optional>
#include <string>

#include "steadylight/base/result.h"

namespace steadylight::app {

struct CameraSource {
  /// A V4L2 device, or a video file, which is played in a loop.
  std::string path;
  /// In place of a path: GStreamer elements that give raw video, as gst-launch-1.0 takes them.
  std::string pipeline;
  /// The width and height to ask for.
  std::optional<std::array<int, 2>> size;
};

struct CameraOptions {
  CameraSource source;
  std::string tag;
  std::string socket;
};

/// Feeds an external surface. It waits for an app that is not running, or has gone. Returns if the
/// source fails or ends, or if the app refuses it.
Result<> run_camera(const CameraOptions& options);

}  // namespace steadylight::app
