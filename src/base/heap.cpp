#include "base/heap.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <initializer_list>

namespace steadylight {

void prefault_heap() {
  constexpr std::size_t kHugePage = 2 << 20;
  constexpr std::size_t kPrefaulted = 2 * kHugePage;
  constexpr std::size_t kBlock = kPrefaulted + kHugePage;
  // Once glibc has unmapped a block, it takes any of that size from the heap, and keeps as much.
  void* volatile first = std::malloc(kBlock + kHugePage);
  std::free(first);
  auto* const block = static_cast<char*>(std::malloc(kBlock));
  if (block == nullptr) return;
  const std::size_t lead = kHugePage - reinterpret_cast<std::uintptr_t>(block) % kHugePage;
  // The last keeps the kernel from compacting memory for this range while frames are due.
  for (const int advice : {MADV_HUGEPAGE, MADV_POPULATE_WRITE, MADV_NOHUGEPAGE})
    madvise(block + lead, kPrefaulted, advice);
  // What lies before the huge pages stays taken and untouched, so that they are used next.
  [[maybe_unused]] static void* volatile spacer = nullptr;
  spacer = std::realloc(block, lead);
}

}  // namespace steadylight
