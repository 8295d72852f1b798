#include "render/cpu/kernels.h"

#include <algorithm>
#include <vector>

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

constexpr Kernels kernels_named(std::string_view name) {
  return {name,        fill,     fill_through, shade_gradient, shade_image,
          shade_video, blend,    blend_layer,  apply_mask,     store,
          reduce_rows, convolve, pack_levels,  tint_levels};
}

}  // namespace steadylight::render::HWY_NAMESPACE

#if HWY_ONCE
namespace steadylight::render {
namespace {

std::vector<const Kernels*> find_supported_kernels() {
  std::vector<const Kernels*> found;
#if HWY_TARGETS & HWY_AVX3
  static constexpr Kernels kAvx512 = N_AVX3::kernels_named("avx512");
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw"))
    found.push_back(&kAvx512);
#endif
#if HWY_TARGETS & HWY_AVX2
  static constexpr Kernels kAvx2 = N_AVX2::kernels_named("avx2");
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("fma"))
    found.push_back(&kAvx2);
#endif
#if HWY_TARGETS & HWY_SSE4
  static constexpr Kernels kSse4 = N_SSE4::kernels_named("sse4");
  found.push_back(&kSse4);
#endif
#if HWY_TARGETS & HWY_NEON
  static constexpr Kernels kNeon = N_NEON::kernels_named("neon");
  found.push_back(&kNeon);
#endif
  return found;
}

}  // namespace

std::span<const Kernels* const> supported_kernels() {
  static const std::vector<const Kernels*> supported = find_supported_kernels();
  return supported;
}

}  // namespace steadylight::render
#endif
