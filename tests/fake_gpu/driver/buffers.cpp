// GBM, and dma-bufs as textures.
#include <drm_fourcc.h>
#include <fcntl.h>
#include <gbm.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "driver.h"

struct gbm_bo {
  int fd;
  std::uint32_t stride;
  std::uint32_t height;
};

namespace steadylight::test {
namespace {

constexpr int kRowAlignment = 64;
constexpr std::uint32_t kSecondPlaneStride = 128;

struct Image {
  std::uint8_t* row(int y) const {
    return memory.get() + offset + (tiled ? height - 1 - y : y) * stride;
  }
  bool is_target() const { return fourcc == DRM_FORMAT_ARGB8888 || fourcc == DRM_FORMAT_XRGB8888; }
  int bytes() const { return fourcc == DRM_FORMAT_R8 ? 1 : fourcc == DRM_FORMAT_GR88 ? 2 : 4; }

  EGLint fourcc, width, height, offset, stride;
  bool tiled;
  std::shared_ptr<std::uint8_t> memory;
};

std::map<GLuint, Image> images_by_texture;

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

void upload(const Image& image) {
  std::vector<std::uint8_t> packed;
  for (int y = 0; y < image.height; ++y)
    packed.insert(packed.end(), image.row(y), image.row(y) + image.width * image.bytes());
  for (std::size_t i = 0; image.is_target() && i < packed.size(); i += 4)
    std::swap(packed[i], packed[i + 2]);
  const auto [internal, channels] = image.bytes() == 1   ? std::pair{GL_R8, GL_RED}
                                    : image.bytes() == 2 ? std::pair{GL_RG8, GL_RG}
                                                         : std::pair{GL_RGBA8, GL_RGBA};
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  NEXT(glTexImage2D)
  (GL_TEXTURE_2D, 0, internal, image.width, image.height, 0, channels, GL_UNSIGNED_BYTE,
   packed.data());
}

}  // namespace

EGLImageKHR create_image(EGLDisplay, EGLContext context, EGLenum target, EGLClientBuffer,
                         const EGLint* list) {
  std::map<EGLint, EGLint> given;
  for (; *list != EGL_NONE; list += 2) given[list[0]] = list[1];
  const std::size_t count = given.size();
  const auto modifier_at = [&](EGLint low) {
    return static_cast<std::uint64_t>(given[low + 1]) << 32 |
           static_cast<std::uint32_t>(given[low]);
  };
  const std::uint64_t modifier = modifier_at(EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT);
  Image image{given[EGL_LINUX_DRM_FOURCC_EXT],
              given[EGL_WIDTH],
              given[EGL_HEIGHT],
              given[EGL_DMA_BUF_PLANE0_OFFSET_EXT],
              given[EGL_DMA_BUF_PLANE0_PITCH_EXT],
              modifier == kFakeTiling};
  const int fd = given[EGL_DMA_BUF_PLANE0_FD_EXT];
  const off_t size = lseek(fd, 0, SEEK_END);
  const bool whole =
      image.tiled ? count == 13 && modifier_at(EGL_DMA_BUF_PLANE1_MODIFIER_LO_EXT) == modifier &&
                        given[EGL_DMA_BUF_PLANE1_PITCH_EXT] == kSecondPlaneStride &&
                        given[EGL_DMA_BUF_PLANE1_OFFSET_EXT] == image.stride * image.height
                  : count == 8 && modifier == DRM_FORMAT_MOD_LINEAR;
  if (told("no_import") || !whole || context != EGL_NO_CONTEXT || target != EGL_LINUX_DMA_BUF_EXT ||
      image.stride % kRowAlignment != 0 || image.stride < image.width * image.bytes() ||
      image.offset + image.stride * image.height > size)
    return EGL_NO_IMAGE_KHR;
  void* address = mmap(nullptr, size, image.is_target() ? PROT_READ | PROT_WRITE : PROT_READ,
                       MAP_SHARED, fd, 0);
  if (address == MAP_FAILED) return EGL_NO_IMAGE_KHR;
  image.memory.reset(static_cast<std::uint8_t*>(address), [size](void* at) { munmap(at, size); });
  return new Image(image);
}

EGLBoolean destroy_image(EGLDisplay, EGLImageKHR image) {
  delete static_cast<Image*>(image);
  return EGL_TRUE;
}

/// Like a GPU that samples a tiled copy, it reads the memory only now.
void bind_image(GLenum, void* image) {
  upload(images_by_texture[integer(GL_TEXTURE_BINDING_2D)] = *static_cast<Image*>(image));
}

EGLBoolean query_modifiers(EGLDisplay, EGLint format, EGLint most, EGLuint64KHR* modifiers,
                           EGLBoolean* external_only, EGLint* count) {
  if (format != DRM_FORMAT_XRGB8888) return EGL_FALSE;
  *count = most == 0 ? 2 : std::min(most, 2);
  for (int i = 0; i < std::min(most, 2); ++i) {
    modifiers[i] = i == 0 ? DRM_FORMAT_MOD_LINEAR : kFakeTiling;
    external_only[i] = i == 1 && told("external_only") ? EGL_TRUE : EGL_FALSE;
  }
  return EGL_TRUE;
}

std::function<void()> take_frame(bool garbage) {
  const GLint drawn = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  GLint texture = 0;
  if (drawn != 0) {
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &texture);
  }
  const auto found = images_by_texture.find(texture);
  if (found == images_by_texture.end() || !found->second.is_target()) return [] {};
  const Image& image = found->second;
  std::vector<std::uint8_t> bytes(image.width * image.height * 4, kFakeGarbage);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  if (!garbage)
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  for (std::size_t i = 0; i < bytes.size(); i += 4) std::swap(bytes[i], bytes[i + 2]);
  return [image, bytes] {
    for (int y = 0; y < image.height; ++y)
      std::memcpy(image.row(y), &bytes[y * image.width * 4], image.width * 4);
  };
}

}  // namespace steadylight::test

namespace fake = steadylight::test;

// NOLINTBEGIN(readability-identifier-naming)
void glDeleteTextures(GLsizei count, const GLuint* textures) {
  for (GLsizei i = 0; i < count; ++i) fake::images_by_texture.erase(textures[i]);
  NEXT(glDeleteTextures)(count, textures);
}

/// New storage parts a texture from its image.
void glTexImage2D(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                  GLint border, GLenum channels, GLenum type, const void* pixels) {
  fake::images_by_texture.erase(fake::integer(GL_TEXTURE_BINDING_2D));
  NEXT(glTexImage2D)(target, level, internal, width, height, border, channels, type, pixels);
}
// NOLINTEND(readability-identifier-naming)

gbm_device* gbm_create_device(int) {
  static int device = 0;
  return reinterpret_cast<gbm_device*>(&device);
}

void gbm_device_destroy(gbm_device*) {}

gbm_bo* gbm_bo_create_with_modifiers(gbm_device*, std::uint32_t width, std::uint32_t height,
                                     std::uint32_t format, const std::uint64_t* modifiers,
                                     unsigned count) {
  if (format != DRM_FORMAT_XRGB8888 ||
      std::count(modifiers, modifiers + count, fake::kFakeTiling) == 0)
    return nullptr;
  auto* made =
      new gbm_bo{memfd_create("tiled", MFD_CLOEXEC), (width * 4 + 511) / 512 * 512, height};
  if (ftruncate(made->fd, (made->stride + fake::kSecondPlaneStride) * height) != 0) std::abort();
  return made;
}

void gbm_bo_destroy(gbm_bo* made) {
  close(made->fd);
  delete made;
}

int gbm_bo_get_fd(gbm_bo* made) {
  return fcntl(made->fd, F_DUPFD_CLOEXEC, 0);
}

gbm_bo_handle gbm_bo_get_handle_for_plane(gbm_bo* made, int) {
  return {.s32 = made->fd};
}

std::uint64_t gbm_bo_get_modifier(gbm_bo*) {
  return fake::kFakeTiling;
}

int gbm_bo_get_plane_count(gbm_bo*) {
  return 2;
}

std::uint32_t gbm_bo_get_offset(gbm_bo* made, int plane) {
  return plane * made->stride * made->height;
}

std::uint32_t gbm_bo_get_stride_for_plane(gbm_bo* made, int plane) {
  return plane == 0 ? made->stride : fake::kSecondPlaneStride;
}
