#include "guard/process/shared_memory.h"

#include <sys/mman.h>

namespace steadylight::guard {

Result<std::shared_ptr<void>> map_shared(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return fail_errno("mapping shared memory");
  return std::shared_ptr<void>(memory, [bytes](void* address) { munmap(address, bytes); });
}

}  // namespace steadylight::guard
