#include "render/gles/gles_painter.h"

#include <algorithm>

#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

constexpr int kLeastAtlasRows = 64;

bool same_texture(const Shader& one, const Shader& other) {
  return one.image == other.image && one.video == other.video && one.texture == other.texture;
}

}  // namespace

GlesPainter::GlesPainter(const Context& context, const Programs& programs, GpuCounts& counts)
    : context_(context),
      programs_(programs),
      counts_(counts),
      images_(context, counts),
      filters_(programs, counts) {
  gl().glGenBuffers(1, &quad_buffer_);
  gl().glGenVertexArrays(1, &vertex_array_);
  begin_frame();
  gl().glBufferData(GL_ARRAY_BUFFER, sizeof(Quad), nullptr, GL_STREAM_DRAW);
  for (const GLuint half : {0, 1}) {
    gl().glEnableVertexAttribArray(half);
    gl().glVertexAttribDivisor(half, 1);
    gl().glVertexAttribIPointer(half, 4, GL_UNSIGNED_INT, sizeof(Quad),
                                reinterpret_cast<const void*>(half * sizeof(Quad) / 2));
  }
  for (Texture& atlas : atlases_) atlas.assign(kAtlasWidth, kLeastAtlasRows, kFourBytes, nullptr);
}

GlesPainter::~GlesPainter() {
  gl().glDeleteVertexArrays(1, &vertex_array_);
  gl().glDeleteBuffers(1, &quad_buffer_);
}

void GlesPainter::begin_frame() {
  for (const GLenum feature :
       {GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST, GL_STENCIL_TEST})
    gl().glDisable(feature);
  gl().glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  gl().glClearColor(0, 0, 0, 0);
  gl().glBlendEquation(GL_FUNC_ADD);
  gl().glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  for (GLuint unit = 0; unit < static_cast<GLuint>(Unit::Spare); ++unit)
    gl().glBindSampler(unit, 0);
  for (const GLenum buffer : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
    gl().glBindBuffer(buffer, 0);
  for (const GLenum skip :
       {GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS})
    gl().glPixelStorei(skip, 0);
  for (const GLenum alignment : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT})
    gl().glPixelStorei(alignment, 1);
  gl().glBindVertexArray(vertex_array_);
  gl().glBindBuffer(GL_ARRAY_BUFFER, quad_buffer_);
  images_.drop_unused();
}

Result<> GlesPainter::status() {
  if (const GLenum error = gl().glGetError(); error != GL_NO_ERROR && status_) {
    status_ = error == GL_OUT_OF_MEMORY ? fail("the GPU is out of memory")
                                        : fail("OpenGL ES error {:#x}", error);
  }
  return status_;
}

bool GlesPainter::fits(int width, int height) {
  if (std::max(width, height) > context_.max_texture_side() && status_) {
    status_ = fail("a picture of {}x{} pixels is past the GPU's limit of {} a side", width, height,
                   context_.max_texture_side());
  }
  return status_.has_value();
}

void GlesPainter::draw(const Composition& composition, const GlTarget& target) {
  if (!fits(target.area.width(), target.area.height())) return;
  const CellGrid grid = composition.cells.grid();
  for (int band = 0; band < grid.bands; ++band) {
    for (int column = 0; column < grid.tiles_across(); ++column) {
      if (composition.cells.tile(grid.tile_index(band, column)) == 0) continue;
      batch_.add_tile(composition, band, column, target.area);
      if (batch_.is_full()) flush(target);
    }
  }
  flush(target);
}

Picture GlesPainter::filtered(const Composition& content, const displaylist::Group& group,
                              const Transform& transform) {
  const PixelRect area = pixels_of(content.cells.grid());
  if (!fits(area.width(), area.height())) return {.texture = std::make_shared<Texture>()};
  const auto picture = std::make_shared<Texture>(area.width(), area.height(), kFourBytes);
  draw(content, {picture->framebuffer(), area});
  return {.texture = filters_.filtered(picture, group, transform)};
}

Picture GlesPainter::blurred(const Composition& backdrop, const PixelRect& area, float sigma) {
  const Texture picture(area.width(), area.height(), kFourBytes);
  draw(backdrop, {picture.framebuffer(), area});
  return {.texture = filters_.blurred(picture, aligned_for_filter(area), sigma)};
}

void GlesPainter::flush(const GlTarget& target) {
  if (batch_.depth == 0) return;
  batch_.finish();
  for (const Shader* shader : batch_.images) {
    if (shader->image) fits(shader->image->width, shader->image->height);
    // An import clears GL's error, so that is read first.
    if (status()) images_.load(*shader);
  }
  upload(batch_.alphas, kOneByte, alphas_);
  upload(batch_.paints, kFourWords, paints_);
  alphas_.bind(Unit::Alphas);
  paints_.bind(Unit::Paints);
  for (std::size_t index = batch_.depth; index-- > 0 && status_;) {
    const Batch::Pass& pass = batch_.passes[index];
    const Program& program = aim(index == 0 ? target : cleared_atlas(index),
                                 pass.blends ? ProgramId::Blend : ProgramId::Paint);
    // No unit that the program reads may hold the target.
    for (const Unit unit : {Unit::Layers, Unit::Image, Unit::Chroma})
      atlases_[(index + 1) % 2].bind(unit);
    gl().glDisable(GL_BLEND);
    if (index == 0) draw_quads(batch_.clears);
    gl().glEnable(GL_BLEND);
    draw_by_image(pass.quads, program);
  }
  batch_.clear();
}

template <typename Element>
void GlesPainter::upload(std::vector<Element>& elements, const TextureFormat& format,
                         Texture& texture) {
  const std::size_t per_row = kAtlasWidth * format.bytes / sizeof(Element);
  const std::size_t across = std::clamp<std::size_t>(elements.size(), 1, per_row);
  const std::size_t rows = std::max<std::size_t>((elements.size() + across - 1) / across, 1);
  if (!fits(kAtlasWidth, rows)) return;
  elements.resize(across * rows);
  texture.assign(across * sizeof(Element) / format.bytes, rows, format, elements.data());
  counts_.uploaded_bytes += std::span(elements).size_bytes();
}

GlTarget GlesPainter::cleared_atlas(std::size_t pass) {
  Texture& atlas = atlases_[pass % 2];
  const int rows = batch_.passes[pass].atlas_rows();
  if (rows > atlas.height() && fits(kAtlasWidth, rows))
    atlas.assign(kAtlasWidth, std::bit_ceil<unsigned>(rows), kFourBytes, nullptr);
  gl().glBindFramebuffer(GL_FRAMEBUFFER, atlas.framebuffer());
  gl().glEnable(GL_SCISSOR_TEST);
  gl().glScissor(0, 0, kAtlasWidth, rows);
  gl().glClear(GL_COLOR_BUFFER_BIT);
  gl().glDisable(GL_SCISSOR_TEST);
  return {atlas.framebuffer(), {0, 0, kAtlasWidth, rows}};
}

const Program& GlesPainter::aim(const GlTarget& target, ProgramId id) const {
  const Program& program = programs_.use(id);
  const Size size = area_of(target.area).size();
  const float down = target.bottom_up ? -1 : 1;
  gl().glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
  gl().glViewport(0, 0, target.area.width(), target.area.height());
  gl().glUniform4f(program.view, 2 / size.width, down * 2 / size.height, -1, -down);
  gl().glUniform1i(program.blue_first, target.blue_first ? 1 : 0);
  return program;
}

/// A draw call ends only where another image is needed.
void GlesPainter::draw_by_image(std::span<const Quad> quads, const Program& program) {
  const Shader* bound = nullptr;
  std::size_t begin = 0;
  for (std::size_t i = 0; i < quads.size() && !batch_.images.empty(); ++i) {
    if (quads[i].image == 0) continue;
    const Shader* needed = batch_.images[quads[i].image - 1];
    if (bound != nullptr) {
      if (same_texture(*bound, *needed)) continue;
      draw_quads(quads.subspan(begin, i - begin));
      begin = i;
    }
    images_.bind(*needed, program);
    bound = needed;
  }
  draw_quads(quads.subspan(begin));
}

void GlesPainter::draw_quads(std::span<const Quad> quads) {
  if (quads.empty()) return;
  gl().glBufferData(GL_ARRAY_BUFFER, quads.size_bytes(), quads.data(), GL_STREAM_DRAW);
  gl().glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, quads.size());
  counts_.uploaded_bytes += quads.size_bytes();
  ++counts_.draw_calls;
}

}  // namespace steadylight::render
