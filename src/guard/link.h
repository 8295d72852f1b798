#pragma once

#include <array>
#include <optional>
#include <type_traits>
#include <variant>

#include "base/unix_socket.h"
#include "steadylight/base/tiling.h"
#include "steadylight/present/frame_log.h"

// What the supervisor and the renderer tell each other. The renderer holds one buffer at a time:
// it gets the next when the frame in the last one is on screen.
namespace steadylight::guard {

/// Each has a renderer process.
inline constexpr std::size_t kMaxDisplays = 4;

/// Of a picture, upright and in pixels.
struct PictureSize {
  int width = 0;
  int height = 0;

  bool operator==(const PictureSize&) const = default;
};

struct FrameDone {
  /// False only in lockstep: nothing changed, and the renderer keeps its buffer.
  bool drawn = false;
  std::int64_t target = 0;
  std::size_t damage_count = 0;
  std::array<PixelRect, present::kMaxDamageRects> damage{};
  present::FrameWork work;
  /// The frame is in a new buffer of the GPU, which replaces the lent one. Its fd comes along.
  std::optional<Tiling> tiling;
};

/// A buffer to draw in. Its fd comes along when `age` is 0.
struct BufferOffer {
  int index = 0;
  int age = 0;
  present::BufferShape shape;
  present::RefreshClock clock;
  /// What became of the renderer's last frame, and when it was presented.
  std::optional<present::PresentReport> report;
  Instant presented;
  /// In lockstep, the refresh to make a frame for, at once.
  std::optional<std::int64_t> refresh;
  /// It is the one that this renderer gave for that index.
  bool tiled = false;
  /// Those with which it may give one, and then zeros.
  std::array<std::uint64_t, 32> modifiers{};
};

/// A display that is visible anew needs a frame even if nothing changed. A hidden one needs none.
struct Visibility {
  bool visible = true;
};

struct KeyDown {
  std::array<char, 32> name{};
};

using ToRenderer = std::variant<BufferOffer, Visibility, KeyDown>;

/// One end of the connection. Neither call blocks. A peer that is gone is no error here: its
/// process is watched.
template <typename Outgoing, typename Incoming>
class Link {
  static_assert(std::is_trivially_copyable_v<Outgoing>);

 public:
  explicit Link(OwnedFd socket) : socket_(std::move(socket)) {}

  /// Readable when a message waits.
  int fd() const { return socket_.get(); }

  Result<Transfer> send(const Outgoing& message, std::span<const int> fds = {}) const {
    return send_packet(fd(), std::as_bytes(std::span(&message, 1)), fds);
  }

  Result<Received> receive(Incoming& message) const {
    return receive_packet(fd(), std::as_writable_bytes(std::span(&message, 1)));
  }

  /// For messages with no fds. One that cannot be read counts as the end of the connection.
  Transfer receive_or_close(Incoming& message) const {
    const Result<Received> received = receive(message);
    return received ? received->state : Transfer::Closed;
  }

 private:
  OwnedFd socket_;
};

using LinkToRenderer = Link<ToRenderer, FrameDone>;
using LinkToSupervisor = Link<FrameDone, ToRenderer>;

}  // namespace steadylight::guard
