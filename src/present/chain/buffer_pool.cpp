#include "present/chain/buffer_pool.h"

#include <algorithm>

#include "base/check.h"
#include "present/chain/blit.h"

namespace steadylight::present {

BufferPool::BufferPool(Screen& screen, const SwapChainSettings& settings)
    : screen_(screen),
      copies_(settings.model == SwapModel::Copy),
      rotation_(settings.rotation),
      queue_length_(settings.back_buffers + 1) {
  if (settings.renderer != nullptr) renderer_ = *settings.renderer;
}

Result<> BufferPool::follow_mode() {
  const Mode& mode = screen_.mode();
  if (mode.width == agreed_.width && mode.height == agreed_.height &&
      mode.layout == agreed_.layout) {
    return {};
  }
  const Allocator::Needs needs{mode.width, mode.height, mode.layout, queue_length_,
                               renderer_ && !copies_ ? &*renderer_ : nullptr};
  SL_TRY_ASSIGN(scan_out_, Allocator::negotiate(screen_.heap(), needs));
  agreed_ = needs;
  for (Slot& slot : slots_) slot.retire();
  for (Slot& slot : draws_) slot.retire();
  return {};
}

void BufferPool::Slot::retire() {
  outdated = true;
  if (!held) *this = {};
}

void BufferPool::retire_tiled() {
  for (Slot& slot : slots_)
    if (slot.framebuffer && slot.framebuffer->tiling && !slot.held) slot = {};
}

Result<BufferPool::Slot*> BufferPool::free_slot() {
  Slot* newest = nullptr;
  Slot* unused = nullptr;
  for (Slot& slot : std::span(slots_.data(), std::min(scan_out_.count(), slots_.size()))) {
    if (!slot.framebuffer) {
      if (unused == nullptr) unused = &slot;
    } else if (!slot.held && slot.framebuffer.use_count() == 1) {
      if (newest == nullptr || slot.frame > newest->frame) newest = &slot;
    }
  }
  if (newest != nullptr) return newest;
  if (unused == nullptr) return fail("no back buffer is free; present or release one first");
  SL_TRY_ASSIGN(FramebufferRef framebuffer, scan_out_.allocate());
  SL_TRY(screen_.adopt(*framebuffer));
  *unused = {.framebuffer = std::move(framebuffer),
             .behind = Damage::within(agreed_.width, agreed_.height)};
  return unused;
}

Result<BufferPool::Slot*> BufferPool::draw_slot() {
  const auto draw = std::ranges::find(draws_, false, &Slot::held);
  if (draw == draws_.end()) return fail("no draw buffer is free; present or release one first");
  if (draw->framebuffer) return &*draw;
  Allocator::Needs needs = agreed_;
  if (swaps_sides(rotation_)) std::swap(needs.width, needs.height);
  needs.renderer = renderer_ ? &*renderer_ : nullptr;
  const std::unique_ptr<buffers::Heap> heap = buffers::make_memfd_heap();
  SL_TRY_ASSIGN(const Allocator allocator, Allocator::negotiate(*heap, needs));
  SL_TRY_ASSIGN(draw->framebuffer, allocator.allocate());
  return &*draw;
}

Result<BackBuffer> BufferPool::acquire(Layouts layouts) {
  SL_TRY(follow_mode());
  if (layouts == Layouts::Linear) retire_tiled();
  SL_TRY_ASSIGN(Slot* const slot, copies_ ? draw_slot() : free_slot());
  slot->held = true;
  return describe(*slot, slot - (copies_ ? draws_.data() : slots_.data()));
}

std::optional<BackBuffer> BufferPool::shown() const {
  const auto slot = std::ranges::find_if(slots_, [&](const Slot& one) {
    return one.framebuffer && one.framebuffer.get() == screen_.front();
  });
  if (slot == slots_.end()) return std::nullopt;
  return describe(*slot, slot - slots_.begin());
}

BackBuffer BufferPool::describe(const Slot& slot, std::ptrdiff_t index) const {
  const Framebuffer& framebuffer = *slot.framebuffer;
  const std::int64_t age = frames_ + 1 - slot.frame;
  return {.index = static_cast<int>(index),
          .age = slot.frame == 0 || age > INT32_MAX ? 0 : static_cast<int>(age),
          .fd = framebuffer.fd.get(),
          .shape = framebuffer.shape,
          .pixels = framebuffer.memory.pixels(),
          .tiled = framebuffer.tiling.has_value(),
          .memory_id = framebuffer.memory_id};
}

bool BufferPool::is_held(int index) const {
  return index >= 0 && index < (copies_ ? std::ssize(draws_) : kMaxBuffers) &&
         back_slot(index).held;
}

void BufferPool::release(int index) {
  SL_CHECK(is_held(index));
  Slot& slot = back_slot(index);
  slot.held = false;
  if (slot.outdated) slot = {};
}

void BufferPool::discard(int index) {
  back_slot(index).retire();
  release(index);
}

Result<> BufferPool::substitute(int index, OwnedFd dma_buf, const Tiling& tiling) {
  Slot& slot = slots_[index];
  if (slot.outdated) return {};  // Its frame is dropped in any case.
  auto framebuffer = std::make_shared<Framebuffer>(
      Framebuffer{.fd = std::move(dma_buf), .shape = slot.framebuffer->shape, .tiling = tiling});
  SL_TRY(screen_.adopt(*framebuffer));
  slot.framebuffer = std::move(framebuffer);
  slot.frame = 0;
  return {};
}

void BufferPool::forget_contents() {
  retire_tiled();
  for (Slot& slot : slots_) slot.frame = 0;
  for (Slot& slot : draws_) slot.frame = 0;
}

Result<Picture> BufferPool::finish(int index, std::span<const PixelRect> damage) {
  Slot& slot = back_slot(index);
  slot.frame = ++frames_;
  release(index);
  if (!slot.framebuffer) return Picture{};
  const BufferShape& shape = slot.framebuffer->shape;
  const Damage drawn = Damage::within(shape.width, shape.height, damage);
  return copies_ ? copy_out(slot.framebuffer->memory.pixels(), drawn)
                 : Picture{slot.framebuffer, drawn};
}

Result<Picture> BufferPool::copy_out(const PixelView& source, const Damage& drawn) {
  Picture picture;
  for (const PixelRect& rect : drawn.rects()) {
    picture.damage.add(turned(rect, source.width, source.height, rotation_));
  }
  for (Slot& slot : slots_) {
    if (slot.framebuffer) slot.behind.add(picture.damage);
  }
  SL_TRY_ASSIGN(Slot* const target, free_slot());
  for (const PixelRect& rect : target->behind.rects()) {
    blit(source, rotation_, target->framebuffer->memory.pixels(), rect);
    bytes_copied_ += bytes_per_pixel(source.layout) * rect.width() * rect.height();
  }
  target->behind.clear();
  target->frame = frames_;
  picture.framebuffer = target->framebuffer;
  return picture;
}

}  // namespace steadylight::present
