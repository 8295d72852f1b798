#include "app/camera/camera.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "app/camera/feed.h"
#include "base/log.h"

namespace steadylight::app {
namespace {

constexpr Duration kReconnectInterval = std::chrono::milliseconds(100);
/// An app that is only starting is not worth a message.
constexpr int kQuietReconnects = 30;

Result<std::unique_ptr<Feed>> open_feed(const CameraSource& source) {
  if (source.size && std::ranges::min(*source.size) < 2)
    return fail("a camera's width and height must be at least 2");
  if (!source.pipeline.empty()) return open_gstreamer(source);
  struct stat file{};
  if (stat(source.path.c_str(), &file) != 0) return fail_errno(source.path);
  return S_ISCHR(file.st_mode) ? open_v4l2(source) : open_gstreamer(source);
}

}  // namespace

Result<> copy_frame(const SourceRows& from, const SurfaceRequest& shape, const SurfaceBuffer& to) {
  const bool has_chroma = shape.format == buffers::Format::Nv12;
  const std::size_t row_bytes = std::min<std::size_t>(from.stride, to.stride);
  const std::size_t needed = has_chroma ? from.chroma_offset + from.stride * (shape.height / 2)
                                        : from.stride * shape.height;
  if (from.bytes.size() < needed)
    return fail("a frame has {} bytes, not {}", from.bytes.size(), needed);
  const auto copy_plane = [&](std::size_t source, std::size_t target, std::size_t rows) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::memcpy(&to.mapping.bytes()[target + row * to.stride],
                  &from.bytes[source + row * from.stride], row_bytes);
    }
  };
  SL_TRY(to.mapping.begin_access());
  copy_plane(0, 0, shape.height);
  if (has_chroma) copy_plane(from.chroma_offset, to.chroma_offset, shape.height / 2);
  SL_TRY(to.mapping.end_access());
  return {};
}

Result<> run_camera(const CameraOptions& options) {
  SL_TRY_ASSIGN(const std::unique_ptr<Feed> feed, open_feed(options.source));
  // It stays until the next one has replaced it, so that its last frame does too.
  std::optional<SurfaceProducer> producer;
  for (int failures = 0;;) {
    SurfaceRequest request = feed->request();
    request.tag = options.tag;
    request.socket = options.socket;
    const auto ended = SurfaceProducer::connect(request, monotonic_now() + std::chrono::seconds(30))
                           .and_then([&](SurfaceProducer connected) {
                             failures = 0;
                             return feed->feed(producer.emplace(std::move(connected)));
                           });
    if (ended && *ended == Feed::End::Finished) return {};
    if (ended) continue;
    if (ended.error().refused) return Failure(ended.error());
    if (++failures == kQuietReconnects) log_info("waiting for the app: {}", ended.error().message);
    std::this_thread::sleep_for(kReconnectInterval);
  }
}

}  // namespace steadylight::app
