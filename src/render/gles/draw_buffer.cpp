#include "render/gles/draw_buffer.h"

#include <algorithm>

#include "render/shader.h"

namespace steadylight::render {

DrawBuffer::DrawBuffer(int width, int height, int samples) : resolved_(width, height, kFourBytes) {
  // Making it binds it, which must not happen in the middle of a copy.
  resolved_.framebuffer();
  if (samples < 2) return;
  GLint most = 0;
  gl().glGetIntegerv(GL_MAX_SAMPLES, &most);
  gl().glGenRenderbuffers(1, &samples_);
  gl().glBindRenderbuffer(GL_RENDERBUFFER, samples_);
  gl().glRenderbufferStorageMultisample(GL_RENDERBUFFER, std::min(samples, most), GL_RGBA8, width,
                                        height);
  gl().glGenFramebuffers(1, &multisampled_);
  gl().glBindFramebuffer(GL_FRAMEBUFFER, multisampled_);
  gl().glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples_);
}

DrawBuffer::~DrawBuffer() {
  gl().glDeleteFramebuffers(1, &multisampled_);
  gl().glDeleteRenderbuffers(1, &samples_);
}

GLuint DrawBuffer::framebuffer() const {
  return multisampled_ != 0 ? multisampled_ : resolved_.framebuffer();
}

void DrawBuffer::resolve(std::span<const PixelRect> parts) const {
  if (multisampled_ != 0) {
    gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled_);
    copy(parts, resolved_);
  }
  gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.framebuffer());
}

void DrawBuffer::copy(std::span<const PixelRect> parts, const Texture& target) {
  gl().glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer());
  for (const auto& [left, top, right, bottom] : parts) {
    gl().glBlitFramebuffer(left, top, right, bottom, left, top, right, bottom, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
  }
}

std::int64_t DrawBuffer::read(std::span<const PixelRect> parts, const PixelView& pixels) {
  const bool narrows = pixels.layout == PixelLayout::Rgb565;
  gl().glPixelStorei(GL_PACK_ROW_LENGTH, narrows ? 0 : pixels.stride / kFourBytes.bytes);
  std::int64_t bytes = 0;
  for (const PixelRect& rect : parts) {
    const int width = rect.width();
    if (narrows) wide_pixels_.resize(static_cast<std::size_t>(width) * rect.height());
    gl().glReadPixels(rect.left, rect.top, width, rect.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                      narrows ? static_cast<void*>(wide_pixels_.data())
                              : pixels.row(rect.top) + rect.left * kFourBytes.bytes);
    bytes += std::int64_t{width} * rect.height() * kFourBytes.bytes;
    for (int y = 0; narrows && y < rect.height(); ++y) {
      const std::uint32_t* from = wide_pixels_.data() + y * width;
      auto* to = reinterpret_cast<std::uint16_t*>(pixels.row(rect.top + y)) + rect.left;
      std::transform(from, from + width, to, rgb565_of);
    }
  }
  return bytes;
}

}  // namespace steadylight::render
