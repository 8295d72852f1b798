#include "app/camera/feed.h"

namespace steadylight::app {

Result<std::unique_ptr<Feed>> open_gstreamer(const CameraSource& source) {
  return fail(
      "{}: this steadylight was built without GStreamer (STEADYLIGHT_GSTREAMER=OFF), so a camera "
      "must be a V4L2 device",
      source.pipeline.empty() ? source.path : source.pipeline);
}

}  // namespace steadylight::app
