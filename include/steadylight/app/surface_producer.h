#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "steadylight/base/clock.h"
#include "steadylight/buffers/buffer.h"
#include "steadylight/present/refresh_clock.h"

// The producer's side of an external surface: a camera, a video or a 3D engine that draws a node of
// the design. It may be a thread of the app, or any other process.
namespace steadylight::app {

/// $STEADYLIGHT_SURFACES, or else steadylight-surfaces.sock in this user's run-time folder.
std::string default_surface_socket();

struct SurfaceRequest {
  /// The name of a `[[surface]]` node, such as "#camera".
  std::string tag;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// One of the four 8888 formats with premultiplied alpha, Nv12 or Yuyv.
  buffers::Format format = buffers::Format::Xrgb8888;
  /// Srgb for RGB. For YUV, Rec709 or one of the Rec601 spaces.
  buffers::ColorSpace color_space = buffers::ColorSpace::Srgb;
  /// The stride that a device insists on, or 0.
  std::uint32_t stride = 0;
  /// 2 or 3.
  std::uint32_t buffers = 3;
  buffers::Usage usage = buffers::Usage::CpuWriteOften;
  std::string socket = default_surface_socket();
};

struct SurfaceBuffer {
  /// Its place in the pool.
  std::uint32_t index = 0;
  /// A GPU or a camera can import it if its kind is DmaBuf.
  buffers::Buffer memory;
  /// The CPU writes between its begin_access and end_access.
  buffers::Mapping mapping;
  std::uint32_t stride = 0;
  /// Where NV12's second plane starts.
  std::uint32_t chroma_offset = 0;
};

/// The signal to draw a frame. Times are on the app's clock, which with --fast is virtual.
struct RenderStart {
  /// The refresh at which a frame that is submitted promptly is seen, and its time.
  present::RefreshClock target;
  /// The newest frame that was taken, counting submits from 1, and the refresh that it went to.
  std::uint64_t shown_frame = 0;
  std::int64_t shown_refresh = 0;
};

/// A registration and its pool of buffers. To change the size or the format, connect anew: the
/// newest producer of a tag replaces the one before. It outlives a restart of the renderer, with
/// the same buffers; the app counts as gone once it has had no renderer for 5 s. After an error it
/// is of no further use. For one thread.
class SurfaceProducer {
 public:
  /// Unless the app refused or replaced this producer, it is gone, and worth trying again.
  struct Loss : Error {
    bool refused = false;
  };
  template <typename T = void>
  using Outcome = tl::expected<T, Loss>;

  static Outcome<SurfaceProducer> connect(const SurfaceRequest& request, Instant deadline);
  SurfaceProducer(SurfaceProducer&& other) noexcept;
  SurfaceProducer& operator=(SurfaceProducer&& other) noexcept;
  ~SurfaceProducer();

  std::span<const SurfaceBuffer> buffers() const;
  /// Readable when a call with a past deadline may have news.
  int fd() const;

  /// Waits for the start of a refresh whose target is later than the last one's, and no sooner than
  /// `not_before`. None comes while the node is hidden. Empty at the deadline; then ask again.
  Outcome<std::optional<RenderStart>> wait_for_start(Instant deadline, Instant not_before = {});
  /// Waits for a buffer that the renderer does not read. Null at the deadline.
  Outcome<const SurfaceBuffer*> acquire(Instant deadline);
  /// Hands an acquired buffer over. It is not read before `fence`, which is borrowed, is readable.
  /// The surface's timeout counts from `captured`, or else from now.
  Outcome<> submit(const SurfaceBuffer& buffer, int fence = -1, Instant captured = Instant::max());

 private:
  struct State;
  explicit SurfaceProducer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace steadylight::app
