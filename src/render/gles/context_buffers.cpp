// How a context shares memory with other devices and processes.
#include <drm.h>
#include <drm_fourcc.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <vector>

#include "render/gles/egl.h"

namespace steadylight::render {
namespace {

/// For each plane: its descriptor, offset, stride, and the two halves of its modifier.
#define SL_PLANE(n)                                                          \
  {EGL_DMA_BUF_PLANE##n##_FD_EXT, EGL_DMA_BUF_PLANE##n##_OFFSET_EXT,         \
   EGL_DMA_BUF_PLANE##n##_PITCH_EXT, EGL_DMA_BUF_PLANE##n##_MODIFIER_LO_EXT, \
   EGL_DMA_BUF_PLANE##n##_MODIFIER_HI_EXT}
constexpr std::array<std::array<EGLint, 5>, Tiling::kMaxPlanes> kPlaneAttributes{
    {SL_PLANE(0), SL_PLANE(1), SL_PLANE(2), SL_PLANE(3)}};
#undef SL_PLANE

std::vector<EGLint> attributes_of(const DmaBufImage& image, bool with_modifier) {
  const Tiling& tiling = image.tiling;
  std::vector<EGLint> list{EGL_WIDTH,
                           image.width,
                           EGL_HEIGHT,
                           image.height,
                           EGL_LINUX_DRM_FOURCC_EXT,
                           static_cast<EGLint>(image.fourcc)};
  for (std::size_t plane = 0; plane < tiling.planes; ++plane) {
    const std::array<std::uint64_t, 5> values{static_cast<std::uint64_t>(image.fd),
                                              tiling.offsets[plane], tiling.strides[plane],
                                              tiling.modifier, tiling.modifier >> 32};
    for (std::size_t i = 0; i < (with_modifier ? 5 : 3); ++i)
      list.insert(list.end(), {kPlaneAttributes[plane][i], static_cast<EGLint>(values[i])});
  }
  list.push_back(EGL_NONE);
  return list;
}

/// Mesa's software drivers take any dma-buf, but reach its memory as a dumb buffer of their card,
/// and may crash if that fails. The card is opened anew, since handles are not counted.
bool is_dumb_buffer_of(const OwnedFd& card, int dma_buf) {
  const OwnedFd own(open(fmt::format("/proc/self/fd/{}", card.get()).c_str(), O_RDWR | O_CLOEXEC));
  drm_prime_handle imported{.fd = dma_buf};
  if (ioctl(own.get(), DRM_IOCTL_PRIME_FD_TO_HANDLE, &imported) != 0) return false;
  drm_mode_map_dumb place{.handle = imported.handle};
  return ioctl(own.get(), DRM_IOCTL_MODE_MAP_DUMB, &place) == 0;
}

}  // namespace

Context::Image Context::import_into_texture(const DmaBufImage& source) const {
  const Handles& own = *handles_;
  if (own.create_image == nullptr || (is_software() && !is_dumb_buffer_of(own.node, source.fd)))
    return nullptr;
  // Linear is named too, since with no modifier a driver may assume its own tiling.
  const std::vector<EGLint> attributes = attributes_of(source, own.query_modifiers != nullptr);
  EGLImageKHR image = own.create_image(own.display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, nullptr,
                                       attributes.data());
  if (image == EGL_NO_IMAGE_KHR) return nullptr;
  const Image owned(image, [&own](EGLImageKHR old) {
    if (!own.abandoned) own.destroy_image(own.display, old);
  });
  renew_texture(owned);
  return gl().glGetError() == GL_NO_ERROR ? owned : nullptr;
}

void Context::renew_texture(const Image& image) const {
  handles_->bind_image(GL_TEXTURE_2D, image.get());
}

/// One that is "external only" can be sampled, but not drawn into.
std::vector<std::uint64_t> Context::Handles::drawable_among(
    std::span<const std::uint64_t> wanted) const {
  EGLint count = 0;
  if (query_modifiers == nullptr ||
      query_modifiers(display, DRM_FORMAT_XRGB8888, 0, nullptr, nullptr, &count) == EGL_FALSE)
    return {};
  std::vector<EGLuint64KHR> known(count);
  std::vector<EGLBoolean> external_only(count);
  query_modifiers(display, DRM_FORMAT_XRGB8888, count, known.data(), external_only.data(), &count);
  std::vector<std::uint64_t> both;
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (external_only[i] == EGL_FALSE && std::ranges::count(wanted, known[i]) != 0)
      both.push_back(known[i]);
  }
  return both;
}

std::optional<TiledBuffer> Context::allocate(int width, int height,
                                             std::span<const std::uint64_t> modifiers) const {
  const Handles& own = *handles_;
  const std::vector<std::uint64_t> usable = own.drawable_among(modifiers);
  if (own.gbm_handle == nullptr || usable.empty()) return {};
  const Gbm& gbm = *own.gbm;
  // This call implies scan-out and rendering. The dma-buf keeps the memory once the object is gone.
  const std::unique_ptr<gbm_bo, decltype(gbm.gbm_bo_destroy)> made(
      gbm.gbm_bo_create_with_modifiers(own.gbm_handle, width, height, DRM_FORMAT_XRGB8888,
                                       usable.data(), usable.size()),
      gbm.gbm_bo_destroy);
  if (!made) return {};
  TiledBuffer buffer{OwnedFd(gbm.gbm_bo_get_fd(made.get())),
                     {gbm.gbm_bo_get_modifier(made.get()),
                      static_cast<std::uint32_t>(gbm.gbm_bo_get_plane_count(made.get()))}};
  Tiling& tiling = buffer.tiling;
  if (!buffer.fd || tiling.planes > Tiling::kMaxPlanes ||
      std::ranges::count(usable, tiling.modifier) == 0)
    return {};
  for (int plane = 0; plane < static_cast<int>(tiling.planes); ++plane) {
    if (gbm.gbm_bo_get_handle_for_plane(made.get(), plane).u32 !=
        gbm.gbm_bo_get_handle_for_plane(made.get(), 0).u32)
      return {};
    tiling.strides[plane] = gbm.gbm_bo_get_stride_for_plane(made.get(), plane);
    tiling.offsets[plane] = gbm.gbm_bo_get_offset(made.get(), plane);
  }
  return buffer;
}

}  // namespace steadylight::render
