#include "steadylight/present/mapped_buffer.h"

#include <linux/mman.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "present/output/framebuffer.h"

namespace steadylight::present {

Result<MappedBuffer> MappedBuffer::map(int fd, const BufferShape& shape) {
  struct stat file{};
  if (fstat(fd, &file) != 0) return fail_errno("cannot map a display buffer");
  const auto length = static_cast<std::size_t>(file.st_size);
  if (length < shape.bytes()) {
    return fail("a display buffer has {} bytes, but its picture needs {}", length, shape.bytes());
  }

  // Huge pages can be mapped only at an aligned address, so take one from a larger range.
  const std::size_t reserved = length + kHugePageBytes;
  void* range = mmap(nullptr, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (range == MAP_FAILED) return fail_errno("cannot map a display buffer");
  MappedBuffer buffer;
  buffer.mapping_.reset(range, [reserved](void* start) { munmap(start, reserved); });
  auto* data =
      reinterpret_cast<std::byte*>(round_up_to_huge_page(reinterpret_cast<std::size_t>(range)));
  if (mmap(data, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED) {
    return fail_errno("cannot map a display buffer");
  }
  buffer.length_ = length;
  buffer.pixels_ = {data, shape.width, shape.height, shape.stride, shape.layout};
  return buffer;
}

void MappedBuffer::populate() const {
  const std::size_t whole = length_ / kHugePageBytes * kHugePageBytes;
  // The kernel collapses only a range that has a page already.
  for (std::size_t offset = 0; offset < whole; offset += kHugePageBytes) {
    pixels_.data[offset] = std::byte{0};
  }
  madvise(pixels_.data, whole, MADV_COLLAPSE);  // Only a hint.
}

}  // namespace steadylight::present
