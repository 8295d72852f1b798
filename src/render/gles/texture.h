#pragma once

#include <array>
#include <cstdint>

#include "render/gles/gl.h"

namespace steadylight::render {

struct TextureFormat {
  GLint internal;
  GLenum channels;
  GLenum type;
  int bytes;
};

inline constexpr TextureFormat kOneByte{GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1};
inline constexpr TextureFormat kTwoBytes{GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2};
inline constexpr TextureFormat kFourBytes{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
inline constexpr TextureFormat kFourWords{GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};

/// The texture units, by the name of their sampler in the shaders.
enum class Unit : std::uint8_t { Image, Chroma, Layers, Alphas, Paints, Spare };

/// A 2D texture whose row 0 is the top one. Its context must be current wherever it is used or
/// destroyed. Changing one leaves it bound to the spare unit.
class Texture {
 public:
  Texture();
  /// Its pixels are undefined.
  Texture(int width, int height, const TextureFormat& format);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  /// Gives it new memory, so that it never waits for draws which read the old. A `stride` of 0
  /// means no padding.
  void assign(int width, int height, const TextureFormat& format, const void* pixels,
              int stride = 0);
  /// Which channels a shader gets as red, blue and alpha.
  void swizzle(GLint red, GLint blue, GLint alpha) const;
  void bind(Unit unit) const;
  /// Made on first use.
  GLuint framebuffer() const;
  /// Binds the framebuffer. False if the driver cannot draw into it, or read it.
  bool works_as_framebuffer() const;

  int width() const { return width_; }
  int height() const { return height_; }

 private:
  GLuint name_ = 0;
  mutable GLuint framebuffer_ = 0;
  int width_ = 0;
  int height_ = 0;
};

}  // namespace steadylight::render
