#include "buffers/heaps/memfd.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "buffers/arithmetic.h"
#include "steadylight/buffers/heap.h"

namespace steadylight::buffers {
namespace {

class MemfdHeap final : public Heap {
 public:
  MemfdHeap() : Heap({.name = "system"}, MemoryKind::Memfd) {}

  Outcome<HeapBlock> allocate(const Settings& settings, const std::string& name) override {
    SL_TRY_ASSIGN(OwnedFd memfd, make_sealed_memfd(name, settings.size));
    return HeapBlock{std::move(memfd)};
  }
};

}  // namespace

std::uint64_t whole_pages(std::uint64_t bytes) {
  return round_up(bytes, ::sysconf(_SC_PAGESIZE));
}

Outcome<OwnedFd> make_sealed_memfd(const std::string& name, std::uint32_t size) {
  OwnedFd memfd(::memfd_create(name.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING));
  // The mode stops a reader with another uid from reopening the file for writing.
  if (!memfd || ::fchmod(memfd.get(), 0600) != 0 ||
      ::ftruncate(memfd.get(), static_cast<off_t>(whole_pages(size))) != 0 ||
      ::fcntl(memfd.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
    return refuse_errno("cannot make a memfd");
  return memfd;
}

std::string descriptor_path(const OwnedFd& fd) {
  return fmt::format("/proc/self/fd/{}", fd.get());
}

Outcome<OwnedFd> reopen_read_only(const OwnedFd& memfd) {
  // Without O_NONBLOCK, a holder could stall the call with a lease on the file.
  OwnedFd reader(::open(descriptor_path(memfd).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!reader) return refuse_errno("cannot make a read-only descriptor");
  return reader;
}

std::unique_ptr<Heap> make_memfd_heap() {
  return std::make_unique<MemfdHeap>();
}

}  // namespace steadylight::buffers
