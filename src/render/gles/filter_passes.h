#pragma once

#include <memory>

#include "displaylist/item.h"
#include "render/gles/programs.h"
#include "render/gles/texture.h"

namespace steadylight::render {

struct FilterPass;

/// Blurs and shadows, as render/cpu/filters.h has them. A wide blur is made at a lower resolution.
class FilterPasses {
 public:
  using Image = std::shared_ptr<const Texture>;

  FilterPasses(const Programs& programs, GpuCounts& counts)
      : programs_(programs), counts_(counts) {}

  /// Adds the group's shadows to `content`, and blurs it.
  Image filtered(Image content, const displaylist::Group& group, const Transform& transform);
  /// Repeats the border of `content` up to the size of `padded`, and blurs it.
  Image blurred(const Texture& content, const PixelRect& padded, float sigma);

 private:
  Image blur(Image picture, float sigma, const TextureFormat& format);
  void cast_shadow(const displaylist::Shadow& shadow, const Transform& transform,
                   const Texture& content, const Texture& target);
  void run(const FilterPass& pass, const Texture& source, const Texture& target);

  const Programs& programs_;
  GpuCounts& counts_;
};

}  // namespace steadylight::render
