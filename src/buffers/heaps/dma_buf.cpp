#include <fcntl.h>
#include <libdrm/drm.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <linux/udmabuf.h>
#include <sys/ioctl.h>

#include <algorithm>

#include "buffers/arithmetic.h"
#include "buffers/heaps/memfd.h"
#include "buffers/solver/formats.h"
#include "steadylight/buffers/heap.h"
#include "steadylight/buffers/names.h"

namespace steadylight::buffers {
namespace {

Outcome<OwnedFd> open_device(const std::string& path, int access) {
  OwnedFd device(::open(path.c_str(), access | O_CLOEXEC));
  if (!device) return refuse_errno(path);
  return device;
}

/// The name shows in /proc/PID/fdinfo. The kernel keeps 31 bytes, so the index at the end stays.
Outcome<HeapBlock> named_block(OwnedFd dma_buf, const std::string& name, std::uint32_t stride = 0) {
  const std::size_t excess = name.size() - std::min<std::size_t>(name.size(), DMA_BUF_NAME_LEN - 1);
  if (::ioctl(dma_buf.get(), DMA_BUF_SET_NAME, name.c_str() + excess) != 0)
    return refuse_errno("cannot name a dma-buf");
  return HeapBlock{std::move(dma_buf), stride};
}

class UdmabufHeap final : public Heap {
 public:
  explicit UdmabufHeap(OwnedFd device)
      : Heap({.name = "udmabuf"}, MemoryKind::DmaBuf), device_(std::move(device)) {}

  Outcome<HeapBlock> allocate(const Settings& settings, const std::string& name) override {
    SL_TRY_ASSIGN(const OwnedFd memfd, make_sealed_memfd(name, settings.size));
    udmabuf_create request{.memfd = static_cast<std::uint32_t>(memfd.get()),
                           .flags = UDMABUF_FLAGS_CLOEXEC,
                           .size = whole_pages(settings.size)};
    OwnedFd dma_buf(::ioctl(device_.get(), UDMABUF_CREATE, &request));
    if (!dma_buf) return refuse_errno("heap udmabuf");
    return named_block(std::move(dma_buf), name);
  }

 private:
  OwnedFd device_;
};

class DmaHeap final : public Heap {
 public:
  DmaHeap(HeapInfo info, OwnedFd device)
      : Heap(std::move(info), MemoryKind::DmaBuf), device_(std::move(device)) {}

  Outcome<HeapBlock> allocate(const Settings& settings, const std::string& name) override {
    dma_heap_allocation_data request{.len = whole_pages(settings.size),
                                     .fd_flags = O_RDWR | O_CLOEXEC};
    if (::ioctl(device_.get(), DMA_HEAP_IOCTL_ALLOC, &request) != 0)
      return refuse_errno("heap " + info().name);
    return named_block(OwnedFd(static_cast<int>(request.fd)), name);
  }

 private:
  OwnedFd device_;
};

/// Asks for rows of the agreed stride, and for enough of them to hold every plane.
drm_mode_create_dumb dumb_request(const Settings& settings) {
  constexpr std::uint32_t kPlainRowBytes = 4096;
  const std::uint32_t stride = settings.image ? settings.image->stride : kPlainRowBytes;
  std::uint32_t unit = settings.image ? find_format(settings.image->format)->bytes_per_pixel : 4;
  if (stride % unit != 0) unit = 1;
  return {.height = static_cast<std::uint32_t>(divide_up(settings.size, stride)),
          .width = stride / unit,
          .bpp = 8 * unit};
}

class DumbHeap final : public Heap {
 public:
  DumbHeap(OwnedFd card, Zeroing zeroing)
      : Heap({.name = "dumb"}, MemoryKind::DmaBuf), card_(std::move(card)), zeroing_(zeroing) {}

  Outcome<HeapBlock> allocate(const Settings& settings, const std::string& name) override {
    if (settings.image && settings.image->modifier != Modifier::Linear)
      return refuse(Code::NotSupported, "a dumb buffer is linear, and cannot be {}",
                    name_of(settings.image->modifier));
    drm_mode_create_dumb dumb = dumb_request(settings);
    if (::ioctl(card_.get(), DRM_IOCTL_MODE_CREATE_DUMB, &dumb) != 0)
      return refuse_errno("cannot make a dumb buffer");
    SL_TRY_ASSIGN(Buffer buffer, export_and_forget(dumb));
    if (zeroing_ == Zeroing::Always) SL_TRY(clear(buffer));
    return named_block(std::move(buffer.fd), name, settings.image ? dumb.pitch : 0);
  }

 private:
  /// A handle that stayed open would keep the buffer alive after its last holder.
  Outcome<Buffer> export_and_forget(const drm_mode_create_dumb& dumb) const {
    drm_prime_handle prime{.handle = dumb.handle, .flags = DRM_CLOEXEC | DRM_RDWR};
    Outcome<Buffer> buffer =
        ::ioctl(card_.get(), DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime) == 0
            ? Outcome<Buffer>({OwnedFd(prime.fd), static_cast<std::uint32_t>(dumb.size), kind()})
            : refuse_errno("cannot export a dumb buffer");
    drm_mode_destroy_dumb handle{dumb.handle};
    ::ioctl(card_.get(), DRM_IOCTL_MODE_DESTROY_DUMB, &handle);
    return buffer;
  }

  static Outcome<> clear(const Buffer& buffer) {
    SL_TRY_ASSIGN(const Mapping mapping, Mapping::map(buffer));
    SL_TRY(mapping.begin_access());
    std::ranges::fill(mapping.bytes(), std::byte{0});
    return mapping.end_access();
  }

  OwnedFd card_;
  Zeroing zeroing_;
};

}  // namespace

Outcome<std::unique_ptr<Heap>> open_udmabuf_heap() {
  SL_TRY_ASSIGN(OwnedFd device, open_device("/dev/udmabuf", O_RDWR));
  return std::make_unique<UdmabufHeap>(std::move(device));
}

Outcome<std::unique_ptr<Heap>> open_dma_heap(std::string_view name) {
  SL_TRY_ASSIGN(OwnedFd device, open_device(fmt::format("/dev/dma_heap/{}", name), O_RDONLY));
  // The default CMA area is "reserved", "linux,cma" or "default_cma_region".
  const bool contiguous = name == "reserved" || name.find("cma") != std::string_view::npos;
  return std::make_unique<DmaHeap>(
      HeapInfo{.name = fmt::format("dma:{}", name), .contiguous = contiguous}, std::move(device));
}

std::unique_ptr<Heap> make_dumb_heap(OwnedFd card, Zeroing zeroing) {
  return std::make_unique<DumbHeap>(std::move(card), zeroing);
}

Outcome<std::unique_ptr<Heap>> open_heap(std::string_view name) {
  constexpr std::string_view kDma = "dma:";
  constexpr std::string_view kDumb = "dumb:";
  if (name == "system") return make_memfd_heap();
  if (name == "udmabuf") return open_udmabuf_heap();
  if (name.starts_with(kDma)) return open_dma_heap(name.substr(kDma.size()));
  if (!name.starts_with(kDumb))
    return refuse(Code::InvalidArgs,
                  "no heap is called '{}'; use system, udmabuf, dma:NAME or dumb:CARD", name);
  SL_TRY_ASSIGN(OwnedFd card, open_device(std::string(name.substr(kDumb.size())), O_RDWR));
  // Whoever opens an idle card becomes its master, which would lock the display's owner out. The
  // call fails, to no harm, if someone else is master already.
  ::ioctl(card.get(), DRM_IOCTL_DROP_MASTER, nullptr);
  return make_dumb_heap(std::move(card), Zeroing::Always);
}

}  // namespace steadylight::buffers
