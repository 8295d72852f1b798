#include "app/surfaces/pool.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <thread>

#include "steadylight/buffers/solver.h"

namespace steadylight::app {
namespace {

using buffers::ColorSpace;
using buffers::Format;

/// In the order of VideoFormat.
constexpr std::array kSurfaceFormats{Format::Xrgb8888, Format::Argb8888, Format::Xbgr8888,
                                     Format::Abgr8888, Format::Nv12,     Format::Yuyv};
/// GPUs import rows that are aligned so.
constexpr std::uint32_t kSurfaceStrideDivisor = 256;
constexpr Duration kServicePatience = std::chrono::seconds(10);

buffers::Constraints producer_needs(const Registration& wanted) {
  const auto exactly = [](std::uint32_t value) { return buffers::Extent{value, value}; };
  return {.usage = {wanted.usage, buffers::Usage::CpuWrite},
          .camping = wanted.buffers - 1,
          .images = {{.format = wanted.format,
                      .color_spaces = {wanted.color_space},
                      .width = exactly(wanted.width),
                      .height = exactly(wanted.height),
                      .stride = wanted.stride != 0
                                    ? exactly(wanted.stride)
                                    : buffers::Extent{.divisor = kSurfaceStrideDivisor}}}};
}

buffers::Constraints renderer_needs() {
  using enum ColorSpace;
  buffers::Constraints needs{.usage = {buffers::Usage::CpuReadOften, buffers::Usage::GpuSampled},
                             .camping = 1};
  const std::vector yuv{Rec709, Rec601Pal, Rec601PalFull, Rec601Ntsc, Rec601NtscFull};
  for (const Format format : kSurfaceFormats) {
    const bool is_yuv = format == Format::Nv12 || format == Format::Yuyv;
    needs.images.push_back({.format = format,
                            .color_spaces = is_yuv ? yuv : std::vector{Srgb},
                            .width = {.max = kMaxSurfaceSide},
                            .height = {.max = kMaxSurfaceSide},
                            .stride = {.max = 4 * kMaxSurfaceSide, .divisor = 4}});
  }
  return needs;
}

displaylist::VideoFrame layout_of(const buffers::ImageSettings& image) {
  const ColorSpace space = image.color_space;
  return {.format = static_cast<displaylist::VideoFormat>(
              std::ranges::find(kSurfaceFormats, image.format) - kSurfaceFormats.begin()),
          .matrix = space == ColorSpace::Rec709 ? displaylist::YuvMatrix::Rec709
                                                : displaylist::YuvMatrix::Rec601,
          .full_range = space == ColorSpace::Rec601PalFull || space == ColorSpace::Rec601NtscFull,
          .width = static_cast<int>(image.width),
          .height = static_cast<int>(image.height),
          .stride = static_cast<int>(image.stride),
          .chroma_offset = static_cast<int>(image.planes.back().offset)};
}

/// The service may be starting, or starting again.
Result<buffers::Allocator> reach_service(const std::string& path, Instant deadline) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    auto allocator = buffers::Allocator::connect(path);
    if (allocator) return std::move(*allocator);
    if (monotonic_now() >= deadline) return Failure(allocator.error());
  }
}

Result<> check_registration(const Registration& wanted) {
  if (wanted.buffers < 2 || wanted.buffers > kMaxSurfaceBuffers)
    return fail("a pool has 2 or 3 buffers, not {}", wanted.buffers);
  if (wanted.usage >= buffers::Usage::CpuRead || wanted.color_space > ColorSpace::Any)
    return fail("the usage must be one that writes, and the colour space a known one");
  return {};
}

/// A file that could shrink would crash whoever reads its mapping.
Result<buffers::Buffer> as_lasting_buffer(OwnedFd file, std::uint32_t size) {
  const int seals = fcntl(file.get(), F_GET_SEALS);
  struct statfs system{};
  struct stat status{};
  if (fstatfs(file.get(), &system) != 0 || fstat(file.get(), &status) != 0)
    return fail_errno("a buffer of its pool");
  const bool is_dma_buf = system.f_type == DMA_BUF_MAGIC;
  const bool is_sealed = system.f_type == TMPFS_MAGIC && seals >= 0 && (seals & F_SEAL_SHRINK) != 0;
  if ((!is_dma_buf && !is_sealed) || status.st_size < size)
    return fail("its pool is not of dma-bufs or sealed memfds of {} bytes", size);
  return buffers::Buffer{std::move(file), size,
                         is_dma_buf ? buffers::MemoryKind::DmaBuf : buffers::MemoryKind::Memfd,
                         buffers::Access::Read};
}

}  // namespace

Result<SurfacePool> SurfacePool::negotiate(const Registration& wanted, const std::string& service) {
  SL_TRY(check_registration(wanted));
  const Instant deadline = monotonic_now() + kServicePatience;
  SL_TRY_ASSIGN(buffers::Allocator allocator, reach_service(service, deadline));
  SL_TRY_ASSIGN(buffers::Token root, allocator.allocate_shared());
  SL_TRY_ASSIGN(auto children, root.duplicate_sync(std::array{buffers::kReadOnly}, deadline));
  SL_TRY_ASSIGN(buffers::View producer, allocator.bind(std::move(root)));
  SL_TRY_ASSIGN(buffers::View renderer, allocator.bind(std::move(children[0])));
  SL_TRY(producer.set_name(1, wanted.tag.data()));
  SL_TRY(producer.set_label("producer"));
  SL_TRY(renderer.set_label("renderer"));
  SL_TRY(renderer.set_constraints(renderer_needs()));
  SL_TRY(producer.set_constraints(producer_needs(wanted)));
  SL_TRY_ASSIGN(buffers::Allocation written, producer.wait(deadline));
  SL_TRY_ASSIGN(buffers::Allocation read, renderer.wait(deadline));

  SurfacePool pool;
  SL_TRY(pool.map(*read.settings.image, std::move(read.buffers)));
  pool.writable_ = std::move(written.buffers);
  pool.views_.push_back(std::move(producer));
  pool.views_.push_back(std::move(renderer));
  return pool;
}

Result<SurfacePool> SurfacePool::resume(const Registration& wanted, std::vector<OwnedFd> files) {
  SL_TRY(check_registration(wanted));
  if (files.size() > kMaxSurfaceBuffers) return fail("its pool has {} buffers", files.size());
  const buffers::Constraints producer = producer_needs(wanted);
  const buffers::Constraints renderer = renderer_needs();
  const std::array<buffers::Participant, 2> both{
      {{"producer", &producer}, {"renderer", &renderer}}};
  SL_TRY_ASSIGN(const buffers::Settings settings, buffers::negotiate(both, {}));
  std::vector<buffers::Buffer> readable;
  for (OwnedFd& file : files) {
    SL_TRY_ASSIGN(readable.emplace_back(), as_lasting_buffer(std::move(file), settings.size));
  }
  SurfacePool pool;
  SL_TRY(pool.map(*settings.image, std::move(readable)));
  return pool;
}

Result<> SurfacePool::map(const buffers::ImageSettings& image,
                          std::vector<buffers::Buffer> readable) {
  layout_ = layout_of(image);
  for (buffers::Buffer& buffer : readable) {
    SL_TRY_ASSIGN(buffers::Mapping mapping, buffers::Mapping::map(buffer));
    memory_.push_back(
        std::make_shared<const Memory>(Memory{std::move(buffer), std::move(mapping)}));
  }
  return {};
}

Result<> SurfacePool::grant(int socket) {
  const buffers::Buffer& first = memory_[0]->buffer;
  const std::vector<buffers::Buffer> given = std::move(writable_);
  std::vector<int> fds(given.size());
  std::ranges::transform(given, fds.begin(), [](const auto& buffer) { return buffer.fd.get(); });
  SL_TRY(send_message(socket,
                      HubNews{.kind = HubNews::Kind::Grant,
                              .released = (1U << given.size()) - 1,
                              .size = first.size,
                              .stride = static_cast<std::uint32_t>(layout_.stride),
                              .chroma_offset = static_cast<std::uint32_t>(layout_.chroma_offset),
                              .memory = first.kind},
                      fds));
  return {};
}

Result<std::shared_ptr<const displaylist::VideoFrame>> SurfacePool::open_frame(
    std::size_t index) const {
  const std::shared_ptr<const Memory>& memory = memory_[index];
  SL_TRY(memory->mapping.begin_access());
  auto frame = std::make_shared<displaylist::VideoFrame>(layout_);
  frame->memory = {memory, memory->mapping.bytes().data()};
  if (memory->buffer.kind == buffers::MemoryKind::DmaBuf) frame->dma_buf = fd(index);
  return frame;
}

Result<> SurfacePool::close_frame(std::size_t index) const {
  SL_TRY(memory_[index]->mapping.end_access());
  return {};
}

}  // namespace steadylight::app
