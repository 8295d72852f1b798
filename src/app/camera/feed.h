#pragma once

#include <memory>

#include "app/camera/camera.h"
#include "steadylight/app/surface_producer.h"

namespace steadylight::app {

/// An open source of frames.
class Feed {
 public:
  enum class End : std::uint8_t { Finished, NewFormat };

  virtual ~Feed() = default;

  /// The size and format of its frames as they are now.
  virtual SurfaceRequest request() const = 0;
  /// Submits frames for as long as it can. A failure of the source itself counts as a refusal.
  virtual SurfaceProducer::Outcome<End> feed(SurfaceProducer& producer) = 0;
};

Result<std::unique_ptr<Feed>> open_v4l2(const CameraSource& source);
Result<std::unique_ptr<Feed>> open_gstreamer(const CameraSource& source);

template <typename T, typename Cause>
SurfaceProducer::Outcome<T> or_give_up(tl::expected<T, Cause> result) {
  return std::move(result).map_error(
      [](const Error& error) { return SurfaceProducer::Loss{error, true}; });
}

/// Where the rows of a frame lie in a source's own memory.
struct SourceRows {
  std::span<const std::byte> bytes;
  std::size_t stride = 0;
  std::size_t chroma_offset = 0;
};

/// For a source that cannot write into the pool itself.
Result<> copy_frame(const SourceRows& from, const SurfaceRequest& shape, const SurfaceBuffer& to);

}  // namespace steadylight::app
