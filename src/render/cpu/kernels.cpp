#include "render/cpu/kernels.h"

#include <algorithm>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/blur-inl.h"
#include "render/cpu/composite-inl.h"
#include "render/cpu/gradient-inl.h"
#include "render/cpu/image-inl.h"
#include "render/cpu/video-inl.h"

namespace steadylight::render::HWY_NAMESPACE {

constexpr Kernels kKernels{fill,     fill_through, shade_gradient, shade_image, shade_video,
                           blend,    blend_layer,  apply_mask,     store,       reduce_rows,
                           convolve, pack_levels,  tint_levels};

}  // namespace steadylight::render::HWY_NAMESPACE

#if HWY_ONCE
namespace steadylight::render {

const Kernels& kernels_for(InstructionSet set) {
  return *SL_FOR_SET(set, kKernels);
}

}  // namespace steadylight::render
#endif
