#pragma once

#include <span>
#include <vector>

#include "render/gles/texture.h"
#include "steadylight/base/pixels.h"

namespace steadylight::render {

/// An off-screen picture in whatever layout the driver likes best. It keeps its frame. The context
/// must be current at every call.
class DrawBuffer {
 public:
  /// Over one sample makes it multisampled, with as many as the driver has up to that number.
  DrawBuffer(int width, int height, int samples);
  DrawBuffer(const DrawBuffer&) = delete;
  DrawBuffer& operator=(const DrawBuffer&) = delete;
  ~DrawBuffer();

  GLuint framebuffer() const;
  /// Resolves these parts if it is multisampled. They are then in the framebuffer that is bound
  /// for reading.
  void resolve(std::span<const PixelRect> parts) const;
  /// After `resolve`: copies the parts to the same place in `target`.
  static void copy(std::span<const PixelRect> parts, const Texture& target);
  /// After `resolve`: copies the parts to the same place in memory, and returns the bytes read.
  /// The buffer's bytes must be in the order of Argb8888.
  std::int64_t read(std::span<const PixelRect> parts, const PixelView& pixels);

 private:
  /// GLES resolves only into the same format, which a screen's buffer does not have.
  Texture resolved_;
  GLuint samples_ = 0;
  GLuint multisampled_ = 0;
  std::vector<std::uint32_t> wide_pixels_;
};

}  // namespace steadylight::render
