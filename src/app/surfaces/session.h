#pragma once

#include <deque>
#include <optional>

#include "app/surfaces/pool.h"

namespace steadylight::app {

/// A frame whose fence has signalled.
struct FinishedFrame {
  std::shared_ptr<const displaylist::VideoFrame> video;
  /// Counts the producer's submits from 1.
  std::uint64_t number = 0;
  Instant captured;
};

/// The hub's side of one producer. It trusts nothing that comes in. After an error it must be
/// dropped. A producer can send no more than it has buffers and starts for, so none can flood it.
class SurfaceSession {
 public:
  SurfaceSession(OwnedFd socket, SurfacePool pool)
      : socket_(std::move(socket)), pool_(std::move(pool)) {}

  int socket() const { return socket_.get(); }
  /// Readable when take_finished() may have a frame. Negative if none is on its way.
  int fence() const;

  /// Takes one message. A frame counts as captured between `earliest` and `now`. Returns
  /// false if the producer has gone.
  Result<bool> take_call(Instant earliest, Instant now);
  Result<std::optional<FinishedFrame>> take_finished();
  /// Gives back all finished frames but these two.
  Result<> release_all_but(const displaylist::VideoFrame* one,
                           const displaylist::VideoFrame* other);

  /// The earliest target of the start that it waits for, if it does.
  std::optional<Instant> awaited_start() const { return awaited_; }
  Result<> send_start(const RenderStart& start);

 private:
  struct Submitted {
    std::uint32_t buffer = 0;
    OwnedFd fence;
    std::uint64_t number = 0;
    Instant captured;
  };

  Result<> send(const HubNews& news) const;

  OwnedFd socket_;
  SurfacePool pool_;
  /// One bit for each buffer that is not the producer's.
  std::uint32_t handed_over_ = 0;
  std::deque<Submitted> unfinished_;
  std::array<std::shared_ptr<const displaylist::VideoFrame>, kMaxSurfaceBuffers> finished_;
  std::uint64_t submits_ = 0;
  std::optional<Instant> awaited_;
  Instant next_target_;
};

/// Tells a producer why it is turned away, if it still listens.
void send_refusal(int socket, std::string_view reason);

}  // namespace steadylight::app
