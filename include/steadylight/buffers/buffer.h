#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "steadylight/base/owned_fd.h"
#include "steadylight/buffers/fault.h"

namespace steadylight::buffers {

enum class Access : std::uint8_t { None, Read, ReadWrite };

enum class MemoryKind : std::uint8_t {
  Memfd,   ///< A reader's descriptor cannot write.
  DmaBuf,  ///< Devices can import it. Linux has no read-only descriptor for it.
  Secure,  ///< Never mapped.
};

struct Buffer {
  OwnedFd fd;
  std::uint32_t size = 0;  ///< The usable bytes. The file is rounded up to a page.
  MemoryKind kind = MemoryKind::Memfd;
  Access access = Access::ReadWrite;
};

/// A buffer in this process's memory. It keeps the buffer alive. No page is touched until used.
class Mapping {
 public:
  /// Writable only if the buffer's access is ReadWrite. A secure buffer is AccessDenied.
  static Outcome<Mapping> map(const Buffer& buffer);

  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  /// Use the bytes only between begin_access and end_access.
  std::span<std::byte> bytes() const { return bytes_; }
  /// These keep the CPU's caches in step with devices. For a dma-buf, begin_access waits for the
  /// devices that use it. For a memfd both cost nothing.
  Outcome<> begin_access() const;
  Outcome<> end_access() const;

 private:
  Mapping(std::span<std::byte> bytes, OwnedFd dma_buf, Access access);
  Outcome<> sync(std::uint64_t edge) const;

  std::span<std::byte> bytes_;
  OwnedFd dma_buf_;
  Access access_;
};

}  // namespace steadylight::buffers
