#pragma once

#include "scene/cutout.h"
#include "steadylight/base/pixels.h"

namespace steadylight::app {

/// The whole pixels that hold `ink` and a `margin` around it, within a picture of that size.
PixelRect pixels_around(const Rect& ink, int margin, int width, int height);

/// `to_picture` takes the place of the drawing's top group.
Pixmap draw_drawing(const scene::Drawing& drawing, const Transform& to_picture, int width,
                    int height, Color background);

/// The part `box` of the target, as if the cutout were all that it held.
Pixmap draw_cutout(const scene::Cutout& cutout, const PixelRect& box, Color background);

}  // namespace steadylight::app
