#include "render/gles/filter_passes.h"

#include "render/filter_shape.h"
#include "render/shader.h"

namespace steadylight::render {

struct FilterPass {
  enum class Kind : std::uint8_t {
    Gauss,       ///< Along `step`, with the radius `count`. `factors` has BlurShape's centre and
                 ///< falloff.
    Reduce,      ///< By `count` each way. By 1, it copies.
    Enlarge,     ///< By `count` each way.
    ShiftAlpha,  ///< By `step`, into the red channel.
    Tint,        ///< Red scales the colour in `factors`. An inner shadow has a `count` of 1.
  };

  Kind kind = Kind::Reduce;
  std::array<int, 2> step{};
  int count = 1;
  std::array<float, 4> factors{};
  /// Lays the result over the target.
  bool blends = false;
};

FilterPasses::Image FilterPasses::filtered(Image content, const displaylist::Group& group,
                                           const Transform& transform) {
  if (!group.shadows.empty()) {
    const auto result = std::make_shared<Texture>(content->width(), content->height(), kFourBytes);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, result->framebuffer());
    gl().glClear(GL_COLOR_BUFFER_BIT);
    for (const displaylist::Shadow& shadow : group.shadows)
      if (!shadow.inner) cast_shadow(shadow, transform, *content, *result);
    run({.blends = true}, *content, *result);
    for (const displaylist::Shadow& shadow : group.shadows)
      if (shadow.inner) cast_shadow(shadow, transform, *content, *result);
    content = result;
  }
  return blur(std::move(content), group.blur_sigma * transform.largest_scale(), kFourBytes);
}

FilterPasses::Image FilterPasses::blurred(const Texture& content, const PixelRect& padded,
                                          float sigma) {
  const auto picture = std::make_shared<Texture>(padded.width(), padded.height(), kFourBytes);
  run({}, content, *picture);
  return blur(picture, sigma, kFourBytes);
}

FilterPasses::Image FilterPasses::blur(Image picture, float sigma, const TextureFormat& format) {
  const BlurShape shape(sigma);
  if (shape.changes_nothing()) return picture;
  const int factor = shape.reduction;
  const auto spare = [&] {
    return std::make_shared<Texture>(picture->width() / factor, picture->height() / factor, format);
  };
  Image from = picture;
  if (factor > 1) {
    from = spare();
    run({.count = factor}, *picture, *from);
  }
  const Image across = spare();
  const std::array<float, 4> weights{shape.centre, shape.falloff};
  run({FilterPass::Kind::Gauss, {1, 0}, shape.radius, weights}, *from, *across);
  run({FilterPass::Kind::Gauss, {0, 1}, shape.radius, weights}, *across, *from);
  if (factor > 1) run({.kind = FilterPass::Kind::Enlarge, .count = factor}, *from, *picture);
  return picture;
}

void FilterPasses::cast_shadow(const displaylist::Shadow& shadow, const Transform& transform,
                               const Texture& content, const Texture& target) {
  const PixelShadow cast(shadow, transform);
  Image alphas = std::make_shared<Texture>(content.width(), content.height(), kOneByte);
  run({FilterPass::Kind::ShiftAlpha, {cast.right, cast.down}}, content, *alphas);
  alphas = blur(alphas, cast.sigma, kOneByte);
  const std::uint32_t color = premultiplied(shadow.color);
  const auto level = [&](int shift) { return static_cast<float>(color >> shift & 0xff); };
  content.bind(Unit::Layers);
  run({.kind = FilterPass::Kind::Tint,
       .count = shadow.inner ? 1 : 0,
       .factors = {level(16), level(8), level(0), level(24)},
       .blends = true},
      *alphas, target);
}

void FilterPasses::run(const FilterPass& pass, const Texture& source, const Texture& target) {
  const Program& program = programs_.use(ProgramId::Filter);
  gl().glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer());
  gl().glViewport(0, 0, target.width(), target.height());
  (pass.blends ? gl().glEnable : gl().glDisable)(GL_BLEND);
  source.bind(Unit::Image);
  // No unit that the program reads may hold the target.
  if (pass.kind != FilterPass::Kind::Tint) source.bind(Unit::Layers);
  gl().glUniform4i(program.pass, static_cast<GLint>(pass.kind), pass.step[0], pass.step[1],
                   pass.count);
  gl().glUniform2i(program.last, source.width() - 1, source.height() - 1);
  const auto& [x, y, z, w] = pass.factors;
  gl().glUniform4f(program.factors, x, y, z, w);
  gl().glDrawArrays(GL_TRIANGLES, 0, 3);
  ++counts_.draw_calls;
}

}  // namespace steadylight::render
