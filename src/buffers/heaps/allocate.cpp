#include <algorithm>

#include "buffers/limits.h"
#include "buffers/solver/formats.h"
#include "steadylight/buffers/heap.h"

namespace steadylight::buffers {
namespace {

/// Changes `settings` to the stride that the heap chose, if the participants allow it.
Outcome<> adopt_stride(std::uint32_t stride, Settings& settings) {
  ImageSettings& image = *settings.image;
  if (stride < image.stride || !image.limits.stride.allows(stride))
    return refuse(Code::NotSupported,
                  "heap {} chose a stride of {}, but the participants need a multiple of {} from "
                  "{} to {}",
                  settings.heap, stride, image.limits.stride.divisor, image.stride,
                  image.limits.stride.max.value_or(UINT32_MAX));
  Layout layout = lay_out({image.format, image.modifier}, image.width, image.height, stride);
  const std::uint64_t most =
      std::min<std::uint64_t>(settings.max_size.value_or(UINT32_MAX), kMaxBufferBytes);
  if (layout.bytes > most)
    return refuse(Code::NotSupported,
                  "heap {} chose a stride of {}, so the image has {} bytes, and {} are allowed",
                  settings.heap, stride, layout.bytes, most);
  image.stride = stride;
  image.planes = std::move(layout.planes);
  settings.size = std::max(settings.size, static_cast<std::uint32_t>(layout.bytes));
  return {};
}

}  // namespace

Outcome<HeapAllocation> allocate_buffers(Heap& heap, Settings settings, std::string_view name) {
  HeapAllocation allocation{{settings}};
  std::uint32_t first_stride = 0;
  for (std::uint32_t index = 0; index < settings.count; ++index) {
    SL_TRY_ASSIGN(HeapBlock block, heap.allocate(settings, fmt::format("{}:{}", name, index)));
    if (index == 0) {
      first_stride = block.stride;
      if (block.stride != 0 && settings.image)
        SL_TRY(adopt_stride(block.stride, allocation.settings));
    } else if (block.stride != first_stride) {
      return refuse(Code::Internal, "heap {} chose two strides for equal buffers", settings.heap);
    }
    allocation.buffers.push_back({std::move(block.fd), allocation.settings.size, heap.kind()});
    allocation.leases.push_back(std::move(block.lease));
  }
  return allocation;
}

}  // namespace steadylight::buffers
