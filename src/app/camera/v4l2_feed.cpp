#include <fcntl.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "app/camera/feed.h"
#include "base/log.h"
#include "base/poll.h"

namespace steadylight::app {
namespace {

constexpr v4l2_buf_type kCapture = V4L2_BUF_TYPE_VIDEO_CAPTURE;
constexpr std::uint32_t kDriverBuffers = 4;
constexpr Duration kLongestSilence = std::chrono::seconds(10);

/// In order of preference.
constexpr std::array<std::pair<std::uint32_t, buffers::Format>, 3> kCameraFormats{
    {{V4L2_PIX_FMT_NV12, buffers::Format::Nv12},
     {V4L2_PIX_FMT_YUYV, buffers::Format::Yuyv},
     {V4L2_PIX_FMT_XBGR32, buffers::Format::Xrgb8888}}};

/// Any for one that no surface has.
buffers::ColorSpace color_space_of(const v4l2_pix_format& format) {
  if (format.pixelformat == V4L2_PIX_FMT_XBGR32) return buffers::ColorSpace::Srgb;
  const std::uint32_t encoding = format.ycbcr_enc != V4L2_YCBCR_ENC_DEFAULT
                                     ? format.ycbcr_enc
                                     : std::uint32_t{V4L2_MAP_YCBCR_ENC_DEFAULT(format.colorspace)};
  const bool full = format.quantization == V4L2_QUANTIZATION_DEFAULT
                        ? format.colorspace == V4L2_COLORSPACE_JPEG
                        : format.quantization == V4L2_QUANTIZATION_FULL_RANGE;
  if (encoding == V4L2_YCBCR_ENC_709 && !full) return buffers::ColorSpace::Rec709;
  if (encoding != V4L2_YCBCR_ENC_601) return buffers::ColorSpace::Any;
  return full ? buffers::ColorSpace::Rec601PalFull : buffers::ColorSpace::Rec601Pal;
}

Instant capture_time(const v4l2_buffer& buffer) {
  if ((buffer.flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) != V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC)
    return Instant::max();
  return Instant(std::chrono::seconds(buffer.timestamp.tv_sec) +
                 std::chrono::microseconds(buffer.timestamp.tv_usec));
}

/// The driver captures straight into the pool if it can, and else into its own buffers.
class V4l2Feed final : public Feed {
 public:
  V4l2Feed(std::string path, OwnedFd device) : path_(std::move(path)), device_(std::move(device)) {}

  Result<> pick_format(const std::optional<std::array<int, 2>>& size) {
    v4l2_format format{.type = kCapture};
    if (!call(VIDIOC_G_FMT, &format))
      return fail("{} is no V4L2 capture device with one plane; try a pipeline", path_);
    const v4l2_pix_format now = format.fmt.pix;
    for (const auto& [code, ours] : kCameraFormats) {
      v4l2_pix_format& pixels = format.fmt.pix = {.width = size ? (*size)[0] : now.width,
                                                  .height = size ? (*size)[1] : now.height,
                                                  .pixelformat = code,
                                                  .priv = V4L2_PIX_FMT_PRIV_MAGIC};
      Result<> set = call(VIDIOC_S_FMT, &format);
      if (!set && errno != EINVAL) return set;
      if (!set || pixels.pixelformat != code || color_space_of(pixels) == buffers::ColorSpace::Any)
        continue;
      shape_ = {.width = pixels.width,
                .height = pixels.height,
                .format = ours,
                .color_space = color_space_of(pixels),
                .stride = pixels.bytesperline % 4 == 0 ? pixels.bytesperline : 0,
                .usage = buffers::Usage::VideoCapture};
      stride_ = pixels.bytesperline;
      return {};
    }
    return fail("{} offers no XRGB, nor NV12 or YUYV in BT.601 or limited BT.709; use a pipeline",
                path_);
  }

  SurfaceRequest request() const override { return shape_; }

  SurfaceProducer::Outcome<End> feed(SurfaceProducer& producer) override {
    SurfaceProducer::Outcome<> streamed = stream(producer);
    stop();
    return streamed.map([] { return End::Finished; });
  }

 private:
  Result<> call(unsigned long request, void* argument) const {
    if (TEMP_FAILURE_RETRY(ioctl(device_.get(), request, argument)) != 0) return fail_errno(path_);
    return {};
  }

  void stop() {
    v4l2_buf_type type = kCapture;
    std::ignore = call(VIDIOC_STREAMOFF, &type);
    own_.clear();
    std::ignore = ask_for(0);
    queued_ = 0;
  }

  Result<std::uint32_t> ask_for(std::uint32_t count) const {
    v4l2_requestbuffers request{.count = count, .type = kCapture, .memory = memory_};
    SL_TRY(call(VIDIOC_REQBUFS, &request));
    return request.count;
  }

  Result<> queue(std::uint32_t index, const SurfaceBuffer* shared) {
    v4l2_buffer buffer{.index = index, .type = kCapture, .memory = memory_};
    if (memory_ == V4L2_MEMORY_DMABUF) buffer.m.fd = shared->memory.fd.get();
    if (memory_ == V4L2_MEMORY_USERPTR) {
      buffer.m.userptr = reinterpret_cast<std::uintptr_t>(shared->mapping.bytes().data());
      buffer.length = shared->memory.size;
    }
    SL_TRY(call(VIDIOC_QBUF, &buffer));
    ++queued_;
    return {};
  }

  Result<> start_in_pool(const std::vector<const SurfaceBuffer*>& pool) {
    const bool is_dma_buf = pool[0]->memory.kind == buffers::MemoryKind::DmaBuf;
    memory_ = is_dma_buf ? V4L2_MEMORY_DMABUF : V4L2_MEMORY_USERPTR;
    if (pool[0]->stride != stride_) return fail("{}: its rows are not aligned", path_);
    SL_TRY_ASSIGN(const std::uint32_t count, ask_for(pool.size()));
    if (count != pool.size()) return fail("{} needs {} buffers", path_, count);
    for (const SurfaceBuffer* buffer : pool) SL_TRY(queue(buffer->index, buffer));
    v4l2_buf_type type = kCapture;
    return call(VIDIOC_STREAMON, &type);
  }

  Result<> start_in_own_buffers() {
    memory_ = V4L2_MEMORY_MMAP;
    SL_TRY_ASSIGN(const std::uint32_t count, ask_for(kDriverBuffers));
    for (std::uint32_t index = 0; index < count; ++index) {
      v4l2_buffer buffer{.index = index, .type = kCapture, .memory = memory_};
      SL_TRY(call(VIDIOC_QUERYBUF, &buffer));
      const std::size_t size = buffer.length;
      void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, device_.get(), buffer.m.offset);
      if (address == MAP_FAILED) return fail_errno(path_);
      own_.emplace_back(static_cast<std::byte*>(address), [size](void* at) { munmap(at, size); });
      SL_TRY(queue(index, nullptr));
    }
    v4l2_buf_type type = kCapture;
    return call(VIDIOC_STREAMON, &type);
  }

  SurfaceProducer::Outcome<> take_free_buffers(SurfaceProducer& producer) {
    for (;;) {
      SL_TRY_ASSIGN(const SurfaceBuffer* buffer, producer.acquire({}));
      if (buffer == nullptr) return {};
      free_.push_back(buffer);
    }
  }

  SurfaceProducer::Outcome<> stream(SurfaceProducer& producer) {
    free_.clear();
    SL_TRY(take_free_buffers(producer));
    if (const Result<> started = start_in_pool(free_)) {
      free_.clear();
    } else {
      log_info("{}; each frame is copied", started.error().message);
      stop();
      SL_TRY(or_give_up(start_in_own_buffers()));
    }
    for (;;) {
      // While the node is hidden no buffer comes back. Some drivers keep their last one.
      const std::array fds{producer.fd(), queued_ > 0 ? device_.get() : -1};
      const Instant deadline = queued_ > 1 ? monotonic_now() + kLongestSilence : Instant::max();
      SL_TRY_ASSIGN(const auto readable, or_give_up(wait_for_any(fds, deadline)));
      if (readable.none() && monotonic_now() >= deadline)
        return or_give_up(Result<>(fail("{} gives no frames", path_)));
      if (readable[1]) SL_TRY(pass_on_frame(producer));
      SL_TRY(take_free_buffers(producer));
      for (; own_.empty() && !free_.empty(); free_.pop_back())
        SL_TRY(or_give_up(queue(free_.back()->index, free_.back())));
    }
  }

  SurfaceProducer::Outcome<> pass_on_frame(SurfaceProducer& producer) {
    v4l2_buffer buffer{.type = kCapture, .memory = memory_};
    SL_TRY(or_give_up(call(VIDIOC_DQBUF, &buffer)));
    --queued_;
    const bool is_good = (buffer.flags & V4L2_BUF_FLAG_ERROR) == 0;
    if (own_.empty()) {
      const SurfaceBuffer& filled = producer.buffers()[buffer.index];
      if (is_good) return producer.submit(filled, -1, capture_time(buffer));
      free_.push_back(&filled);
      return {};
    }
    if (is_good && !free_.empty()) {
      const SourceRows rows{
          {own_[buffer.index].get(), buffer.length}, stride_, stride_ * shape_.height};
      SL_TRY(or_give_up(copy_frame(rows, shape_, *free_.back())));
      SL_TRY(producer.submit(*free_.back(), -1, capture_time(buffer)));
      free_.pop_back();
    }
    return or_give_up(queue(buffer.index, nullptr));
  }

  std::string path_;
  OwnedFd device_;
  SurfaceRequest shape_;
  std::size_t stride_ = 0;
  v4l2_memory memory_ = V4L2_MEMORY_MMAP;
  std::vector<std::shared_ptr<std::byte>> own_;
  /// Acquired, and not with the driver.
  std::vector<const SurfaceBuffer*> free_;
  int queued_ = 0;
};

}  // namespace

Result<std::unique_ptr<Feed>> open_v4l2(const CameraSource& source) {
  OwnedFd device(open(source.path.c_str(), O_RDWR | O_CLOEXEC));
  if (!device) return fail_errno(source.path);
  auto feed = std::make_unique<V4l2Feed>(source.path, std::move(device));
  SL_TRY(feed->pick_format(source.size));
  return feed;
}

}  // namespace steadylight::app
