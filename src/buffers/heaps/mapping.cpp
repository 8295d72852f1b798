#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <cerrno>

#include "buffers/outcome.h"
#include "steadylight/buffers/buffer.h"

namespace steadylight::buffers {

Outcome<Mapping> Mapping::map(const Buffer& buffer) {
  if (buffer.kind == MemoryKind::Secure)
    return refuse_with(Code::AccessDenied, "a secure buffer cannot be mapped");
  OwnedFd dma_buf;
  if (buffer.kind == MemoryKind::DmaBuf) {
    SL_TRY_ASSIGN(dma_buf, with_code(Code::NoMemory, buffer.fd.duplicate()));
  }
  const int protection = buffer.access == Access::ReadWrite ? PROT_READ | PROT_WRITE : PROT_READ;
  void* address = ::mmap(nullptr, buffer.size, protection, MAP_SHARED, buffer.fd.get(), 0);
  if (address == MAP_FAILED) return refuse_errno("cannot map a buffer");
  return Mapping({static_cast<std::byte*>(address), buffer.size}, std::move(dma_buf),
                 buffer.access);
}

Mapping::Mapping(std::span<std::byte> bytes, OwnedFd dma_buf, Access access)
    : bytes_(bytes), dma_buf_(std::move(dma_buf)), access_(access) {}

Mapping::Mapping(Mapping&& other) noexcept
    : Mapping(std::exchange(other.bytes_, {}), std::move(other.dma_buf_), other.access_) {}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  Mapping taken(std::move(other));
  std::swap(bytes_, taken.bytes_);
  std::swap(dma_buf_, taken.dma_buf_);
  access_ = taken.access_;
  return *this;
}

Mapping::~Mapping() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

Outcome<> Mapping::begin_access() const {
  return sync(DMA_BUF_SYNC_START);
}

Outcome<> Mapping::end_access() const {
  return sync(DMA_BUF_SYNC_END);
}

Outcome<> Mapping::sync(std::uint64_t edge) const {
  if (!dma_buf_) return {};
  dma_buf_sync request{edge | (access_ == Access::ReadWrite ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ)};
  while (::ioctl(dma_buf_.get(), DMA_BUF_IOCTL_SYNC, &request) != 0)
    if (errno != EINTR && errno != EAGAIN) return refuse_errno("cannot sync a dma-buf");
  return {};
}

}  // namespace steadylight::buffers
