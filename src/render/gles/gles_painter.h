#pragma once

#include "render/gles/batch.h"
#include "render/gles/filter_passes.h"
#include "render/gles/image_textures.h"

namespace steadylight::render {

/// Where a composition goes.
struct GlTarget {
  GLuint framebuffer = 0;
  /// The part of the picture that it holds.
  PixelRect area;
  bool bottom_up = false;
  /// Its bytes are those of Argb8888, although GL calls them RGBA.
  bool blue_first = false;
};

/// Draws compositions with OpenGL ES 3.0. The context must be current at every call.
class GlesPainter final : public Painter {
 public:
  GlesPainter(const Context& context, const Programs& programs, GpuCounts& counts);
  ~GlesPainter() override;

  /// Sets all the state of GL that drawing relies on. Call it before each frame.
  void begin_frame();
  void draw(const Composition& composition, const GlTarget& target);
  /// Fails if anything has gone wrong so far. The pictures are then of no use.
  Result<> status();

  Picture filtered(const Composition& content, const displaylist::Group& group,
                   const Transform& transform) override;
  Picture blurred(const Composition& backdrop, const PixelRect& area, float sigma) override;

 private:
  bool fits(int width, int height);
  void flush(const GlTarget& target);
  template <typename Element>
  void upload(std::vector<Element>& elements, const TextureFormat& format, Texture& texture);
  GlTarget cleared_atlas(std::size_t pass);
  const Program& aim(const GlTarget& target, ProgramId id) const;
  void draw_by_image(std::span<const Quad> quads, const Program& program);
  void draw_quads(std::span<const Quad> quads);

  const Context& context_;
  const Programs& programs_;
  GpuCounts& counts_;
  Result<> status_;
  Batch batch_;
  ImageTextures images_;
  FilterPasses filters_;
  Texture alphas_;
  Texture paints_;
  /// Passes draw into these in turn, and each reads the other.
  std::array<Texture, 2> atlases_;
  GLuint quad_buffer_ = 0;
  GLuint vertex_array_ = 0;
};

}  // namespace steadylight::render
