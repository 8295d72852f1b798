#include "present/chain/allocator.h"

#include <array>

namespace steadylight::present {
namespace {

using buffers::Usage;

constexpr std::uint32_t kCacheLineBytes = 64;

buffers::ImageConstraints linear_image(PixelLayout layout) {
  return {.format = format_of(layout),
          .modifier = buffers::Modifier::Linear,
          .color_spaces = {buffers::ColorSpace::Srgb}};
}

buffers::Constraints cpu_drawing() {
  buffers::Constraints drawing{.usage = {Usage::CpuWriteOften}, .camping = 1};
  for (const PixelLayout layout : {PixelLayout::Argb8888, PixelLayout::Rgb565}) {
    drawing.images.push_back(linear_image(layout));
    drawing.images.back().stride.divisor = kCacheLineBytes;
  }
  return drawing;
}

buffers::Constraints scanning_out(const Allocator::Needs& needs, buffers::MemoryKind memory) {
  buffers::Constraints display{.usage = {Usage::DisplayLayer},
                               .camping = 1,
                               .dedicated_slack = static_cast<std::uint32_t>(needs.queue_length),
                               .images = {linear_image(needs.layout)}};
  display.images[0].width.min = needs.width;
  display.images[0].height.min = needs.height;
  const std::size_t bytes = bytes_per_pixel(needs.layout) * needs.width * needs.height;
  if (memory == buffers::MemoryKind::Memfd && bytes >= kHugePageBytes) {
    display.min_size = round_up_to_huge_page(bytes);
  }
  return display;
}

}  // namespace

Result<Allocator> Allocator::negotiate(buffers::Heap& heap, const Needs& needs) {
  const buffers::Constraints drawing = cpu_drawing();
  const buffers::Constraints display = scanning_out(needs, heap.kind());
  const std::array<buffers::Participant, 3> participants = {
      {{"cpu", &drawing}, {"display", &display}, {"renderer", needs.renderer}}};
  auto agreed = buffers::negotiate(participants, {.heaps = {heap.info()}});
  if (!agreed) {
    return fail("no buffers suit the renderer and the display: {}", agreed.error().message);
  }
  Allocator allocator;
  allocator.heap_ = &heap;
  allocator.settings_ = std::move(*agreed);
  allocator.count_ = std::exchange(allocator.settings_.count, 1);
  allocator.shape_ = {needs.width, needs.height, 0, needs.layout};
  return allocator;
}

Result<FramebufferRef> Allocator::allocate() const {
  SL_TRY_ASSIGN(auto allocation, buffers::allocate_buffers(*heap_, settings_, "swap-chain"));
  auto framebuffer = std::make_shared<Framebuffer>();
  framebuffer->fd = std::move(allocation.buffers[0].fd);
  framebuffer->shape = shape_;
  framebuffer->shape.stride = allocation.settings.image->stride;
  SL_TRY_ASSIGN(framebuffer->memory, MappedBuffer::map(framebuffer->fd.get(), framebuffer->shape));
  if (heap_->kind() == buffers::MemoryKind::Memfd) framebuffer->memory.populate();
  return framebuffer;
}

}  // namespace steadylight::present
