#include "render/gles/texture.h"

namespace steadylight::render {

Texture::Texture() {
  gl().glGenTextures(1, &name_);
  bind(Unit::Spare);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

Texture::Texture(int width, int height, const TextureFormat& format) : Texture() {
  assign(width, height, format, nullptr);
}

Texture::~Texture() {
  gl().glDeleteFramebuffers(1, &framebuffer_);
  gl().glDeleteTextures(1, &name_);
}

void Texture::assign(int width, int height, const TextureFormat& format, const void* pixels,
                     int stride) {
  width_ = width;
  height_ = height;
  bind(Unit::Spare);
  gl().glPixelStorei(GL_UNPACK_ROW_LENGTH, stride / format.bytes);
  gl().glTexImage2D(GL_TEXTURE_2D, 0, format.internal, width, height, 0, format.channels,
                    format.type, pixels);
}

void Texture::swizzle(GLint red, GLint blue, GLint alpha) const {
  bind(Unit::Spare);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, red);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, blue);
  gl().glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, alpha);
}

void Texture::bind(Unit unit) const {
  gl().glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  gl().glBindTexture(GL_TEXTURE_2D, name_);
}

GLuint Texture::framebuffer() const {
  if (framebuffer_ == 0) {
    gl().glGenFramebuffers(1, &framebuffer_);
    gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name_, 0);
  }
  return framebuffer_;
}

bool Texture::works_as_framebuffer() const {
  gl().glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  if (gl().glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return false;
  std::uint32_t pixel = 0;
  gl().glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
  return gl().glGetError() == GL_NO_ERROR;
}

}  // namespace steadylight::render
