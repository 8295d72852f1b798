#pragma once

#include "geometry/primitives.h"
#include "steadylight/base/pixels.h"

namespace steadylight::app {

/// A crossed-out camera on a dark ground, in the proportions of `node`.
Pixmap draw_no_picture(Size node);

}  // namespace steadylight::app
