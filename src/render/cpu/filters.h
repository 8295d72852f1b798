#pragma once

#include "displaylist/item.h"
#include "render/cpu/kernels.h"

// The pictures here have sides that are multiples of kFilterAlignment.
namespace steadylight::render {

inline constexpr int kFilterAlignment = 16;

/// How many pixels a blur of `sigma` pixels moves colour, at most.
int blur_reach(float sigma);

/// Close to a Gaussian blur, in a time that does not depend on `sigma`. The border repeats.
void blur(const Kernels& kernels, float sigma, Pixmap& picture);

/// How many pixels the group's shadows and blur reach, at `transform`.
int filter_reach(const displaylist::Group& group, const Transform& transform);

/// Adds the group's shadows to `content`, and blurs it.
void apply_filter(const Kernels& kernels, const displaylist::Group& group,
                  const Transform& transform, Pixmap& content);

}  // namespace steadylight::render
