#include "present/kms/dumb_twins.h"

#include <sys/mman.h>

#include "present/chain/blit.h"
#include "present/kms/drm_objects.h"

namespace steadylight::present {

struct DumbTwins::Twin {
  std::shared_ptr<void> registration;
  std::shared_ptr<void> mapping;
  PixelView pixels;
  Damage behind;
};

Result<> DumbTwins::add(const std::shared_ptr<Card>& card, Framebuffer& framebuffer) {
  const BufferShape& shape = framebuffer.shape;
  const int fd = card->fd.get();
  drm_mode_create_dumb dumb{.height = static_cast<std::uint32_t>(shape.height),
                            .width = static_cast<std::uint32_t>(shape.width),
                            .bpp = static_cast<std::uint32_t>(8 * bytes_per_pixel(shape.layout))};
  if (drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) != 0)
    return fail_errno(card->name + " cannot make a dumb buffer");
  const std::shared_ptr<void> handle(
      nullptr, [card, id = dumb.handle](void*) { drmCloseBufferHandle(card->fd.get(), id); });
  drm_mode_map_dumb place{.handle = dumb.handle};
  void* address = drmIoctl(fd, DRM_IOCTL_MODE_MAP_DUMB, &place) == 0
                      ? mmap(nullptr, dumb.size, PROT_WRITE, MAP_SHARED, fd, place.offset)
                      : MAP_FAILED;
  if (address == MAP_FAILED) return fail_errno(card->name + " cannot map a dumb buffer");
  const std::shared_ptr<void> mapping(address, [size = dumb.size](void* at) { munmap(at, size); });
  SL_TRY(add_framebuffer(card, dumb.handle, {.strides = {dumb.pitch}}, framebuffer));
  const auto twin = std::make_shared<Twin>(
      Twin{std::move(framebuffer.registration),
           mapping,
           {static_cast<std::byte*>(address), shape.width, shape.height, dumb.pitch, shape.layout},
           Damage::within(shape.width, shape.height)});
  framebuffer.registration = twin;
  std::erase_if(twins_, [](const auto& old) { return old.expired(); });
  twins_.push_back(twin);
  return {};
}

void DumbTwins::update(const Framebuffer& framebuffer, const Damage& damage) {
  for (const std::weak_ptr<Twin>& known : twins_) {
    const std::shared_ptr<Twin> twin = known.lock();
    if (!twin) continue;
    twin->behind.add(damage);
    if (twin != framebuffer.registration) continue;
    // Frames of another mode may have added to it.
    const Damage lacking =
        Damage::within(twin->pixels.width, twin->pixels.height, twin->behind.rects());
    for (const PixelRect& rect : lacking.rects())
      blit(framebuffer.memory.pixels(), Rotation::None, twin->pixels, rect);
    twin->behind.clear();
  }
}

}  // namespace steadylight::present
