#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/owned_fd.h"
#include "steadylight/buffers/buffer.h"
#include "steadylight/buffers/solver.h"

namespace steadylight::buffers {

/// One new buffer.
struct HeapBlock {
  OwnedFd fd;
  std::uint32_t stride = 0;  ///< The stride that the heap chose, or 0 if it took the one asked for.
  /// Set by a heap that must learn when the buffer is gone. Keep it while anyone holds the buffer.
  std::shared_ptr<void> lease;
};

/// A source of zeroed buffers that no holder can resize. For one thread at a time.
class Heap {
 public:
  Heap(HeapInfo info, MemoryKind kind) : info_(std::move(info)), kind_(kind) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  virtual ~Heap() = default;

  const HeapInfo& info() const { return info_; }
  MemoryKind kind() const { return kind_; }
  /// Fails with NoMemory when the heap is exhausted.
  virtual Outcome<HeapBlock> allocate(const Settings& settings, const std::string& name) = 0;

 private:
  HeapInfo info_;
  MemoryKind kind_;
};

/// "system": sealed memfds. Works everywhere.
std::unique_ptr<Heap> make_memfd_heap();
/// "udmabuf": dma-bufs made from sealed memfds.
Outcome<std::unique_ptr<Heap>> open_udmabuf_heap();
/// "dma:NAME": dma-bufs from /dev/dma_heap/NAME. The kernel's CMA heaps count as contiguous.
Outcome<std::unique_ptr<Heap>> open_dma_heap(std::string_view name);

/// Most drivers give zeroed dumb buffers, but one with its own video memory need not.
enum class Zeroing : std::uint8_t { ByDriver, Always };

/// "dumb": DRM dumb buffers of `card`, as dma-bufs. It keeps no DRM handle, so import them with
/// drmPrimeFDToHandle. The driver picks the stride, and only linear images are possible.
std::unique_ptr<Heap> make_dumb_heap(OwnedFd card, Zeroing zeroing = Zeroing::ByDriver);

/// Opens "system", "udmabuf", "dma:NAME", or "dumb:CARD" with a path such as /dev/dri/card0.
Outcome<std::unique_ptr<Heap>> open_heap(std::string_view name);

struct Allocation {
  Settings settings;
  std::vector<Buffer> buffers;  ///< Empty for a participant that gets none.
};

struct HeapAllocation : Allocation {
  std::vector<std::shared_ptr<void>> leases;  ///< HeapBlock::lease, by index.
};

/// Makes `settings.count` buffers, called `name:index`. If the heap chose another stride, that is
/// checked against the limits, and the result has the real stride, planes and size.
Outcome<HeapAllocation> allocate_buffers(Heap& heap, Settings settings, std::string_view name);

}  // namespace steadylight::buffers
