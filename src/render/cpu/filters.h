#pragma once

#include "render/cpu/blurrer.h"
#include "render/cpu/compositor.h"

namespace steadylight::render {

/// Blurs and shadows on the CPU. Painter describes the calls. For one thread.
class Filters {
 public:
  explicit Filters(const Kernels& kernels)
      : kernels_(kernels), compositor_(kernels), blurrer_(kernels) {}

  Picture filtered(const Composition& content, const displaylist::Group& group,
                   const Transform& transform);
  Picture blurred(const Composition& backdrop, const PixelRect& area, float sigma);

 private:
  BlurSource drawn(const Composition& composition, const PixelRect& area);
  Picture shadow_of(const Pixmap& content, const displaylist::Shadow& shadow,
                    const Transform& transform);
  Pixmap with_shadows(const Composition& content, const displaylist::Group& group,
                      const Transform& transform);

  const Kernels& kernels_;
  Compositor compositor_;
  Blurrer blurrer_;
  /// What a BlurSource gave last.
  std::vector<std::uint32_t> rows_;
};

}  // namespace steadylight::render
