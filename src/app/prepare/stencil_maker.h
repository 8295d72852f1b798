#pragma once

#include "guard/monitor/stencil.h"
#include "scene/cutout.h"

namespace steadylight::app {

/// The pixels that make_stencil() draws for a lamp in a picture of that size.
PixelRect stencil_box(const scene::Cutout& lamp, int width, int height);

/// Draws the lamp alone, and picks the points that tell the most. The stencil is empty for a lamp
/// that is out of the picture, too faint or too small, or whose blend mode has no bounds.
guard::Stencil make_stencil(const scene::Cutout& lamp, int width, int height);

}  // namespace steadylight::app
