// For LD_PRELOAD. Adds the heap allocations of a process, and of all that it forks, to the 64-bit
// number in the file that ALLOCATION_COUNT_FILE names.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming): glibc's own allocator
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t nmemb, std::size_t size);
void* __libc_realloc(void* ptr, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
}
// NOLINTEND(readability-identifier-naming)

namespace {

std::atomic<std::uint64_t>* allocation_count = nullptr;

[[gnu::constructor]] void map_count() {
  const char* path = std::getenv("ALLOCATION_COUNT_FILE");
  const int fd = path != nullptr ? open(path, O_RDWR) : -1;
  void* memory = mmap(nullptr, sizeof *allocation_count, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED) std::abort();
  close(fd);
  allocation_count = static_cast<std::atomic<std::uint64_t>*>(memory);
}

void* counted(void* block) {
  if (allocation_count != nullptr) ++*allocation_count;
  return block;
}

}  // namespace

extern "C" {

void* malloc(std::size_t size) noexcept {
  return counted(__libc_malloc(size));
}

void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  return counted(__libc_calloc(nmemb, size));
}

void* realloc(void* ptr, std::size_t size) noexcept {
  return counted(__libc_realloc(ptr, size));
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return counted(__libc_memalign(alignment, size));
}

int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) noexcept {
  *memptr = aligned_alloc(alignment, size);
  return *memptr != nullptr ? 0 : ENOMEM;
}

}  // extern "C"
