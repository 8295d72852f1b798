#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/surfaces/gate.h"
#include "base/doorbell.h"

namespace steadylight::app {

inline constexpr std::size_t kMaxSurfaces = 8;

struct HubSettings {
  GateSettings gate;
  /// Time is virtual, and is that of the last latch.
  bool lockstep = false;
  /// In lockstep, how long a latch waits for a producer. One that takes longer is not waited for
  /// again until it has caught up.
  Duration patience = std::chrono::seconds(5);
};

/// Deals with all producers on a thread of its own, so that nothing they do can hold up a frame.
/// One other thread makes the calls.
class SurfaceHub {
 public:
  struct Latched {
    /// Null for "no picture".
    std::shared_ptr<const displaylist::VideoFrame> video;
    Instant expires = Instant::max();
  };

  explicit SurfaceHub(HubSettings settings);
  ~SurfaceHub();

  /// Readable when a latch would give something new.
  int fd() const { return news_.fd(); }
  /// Call it before the latches of a frame.
  void begin_frame(const present::RefreshClock& clock, Instant shown);
  /// What the surface shows in that frame. The frame that it gave before must no longer be read.
  /// Producers get no start, and no buffer back, while their surface is not `wanted`.
  Latched latch(std::size_t surface, bool wanted);

 private:
  /// What the two threads share of a surface.
  struct Slot {
    bool wanted = false;
    FinishedFrame newest;
    const displaylist::VideoFrame* in_use = nullptr;
    bool may_release = false;
    RenderStart statistics;
    /// In lockstep: the last frame for which the producer has done its part.
    std::uint64_t answered = 0;
    bool late = false;
  };
  /// What only the hub's thread knows of it.
  struct Seat {
    std::optional<SurfaceSession> session;
    bool ever_taken = false;
    /// The refresh that the awaited start aims at.
    std::optional<std::int64_t> target;
    std::uint64_t last_finished_in = 0;
  };
  struct Moment {
    present::RefreshClock clock;
    Instant shown;
    std::uint64_t frame = 0;
  };

  void run();
  void seat(std::size_t surface, SurfaceSession session);
  void dismiss(std::size_t surface, const Result<bool>& served);
  Result<bool> serve(std::size_t surface, Instant& due);
  Result<> start_if_due(Seat& seat, RenderStart start, const Moment& moment, Instant& due) const;
  void note_answer(std::size_t surface, const Moment& moment);

  const HubSettings settings_;
  SurfaceGate gate_;
  std::vector<Seat> seats_;
  Doorbell news_;
  Doorbell wake_;

  std::mutex mutex_;
  std::condition_variable answers_;
  std::vector<Slot> slots_;
  Moment moment_;
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace steadylight::app
