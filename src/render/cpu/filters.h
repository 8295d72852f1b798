#pragma once

#include "displaylist/item.h"
#include "render/cpu/kernels.h"

// The pictures here have sides that are multiples of kFilterAlignment.
namespace steadylight::render {

/// Close to a Gaussian blur, in a time that does not depend on `sigma`. The border repeats.
void blur(const Kernels& kernels, float sigma, Pixmap& picture);

/// Adds the group's shadows to `content`, and blurs it.
void apply_filter(const Kernels& kernels, const displaylist::Group& group,
                  const Transform& transform, Pixmap& content);

}  // namespace steadylight::render
