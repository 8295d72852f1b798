#pragma once

#include <array>
#include <optional>
#include <vector>

#include "app/loop/reducer_loop.h"
#include "guard/link.h"
#include "render/renderer.h"

namespace steadylight::app {

/// The columns of the frame log, in the order of FrameWork::stages.
inline constexpr std::array kStageNames{"Resolve", "Prepare", "Draw"};

/// Draws the reducer's changes into the supervisor's buffers.
class Looper {
 public:
  Looper(const guard::LinkToSupervisor& link, Exchange& exchange, render::Renderer renderer,
         std::array<int, 2> size, int stop_fd);

  /// Never waits for the reducer. Returns when told to stop, or with the reducer's failure.
  Result<> run(guard::Pulse& pulse);
  /// Makes each pass itself, when the supervisor asks for a frame.
  Result<> run_in_lockstep(ReducerLoop& reducer, FrameOrder order);

 private:
  /// All that belongs to one display.
  struct Surface {
    render::Renderer renderer;
    std::array<int, 2> size;
    std::array<present::MappedBuffer, present::kMaxBuffers> buffers;
    /// Their files, for a GPU to import.
    std::array<OwnedFd, present::kMaxBuffers> files;
    /// Those that the GPU has put in their place.
    std::array<std::optional<render::TiledBuffer>, present::kMaxBuffers> tiled;
    guard::BufferOffer offer;
    present::LivePacer pacer = present::LivePacer();
    /// Of the frame that is on its way.
    std::optional<present::LivePlan> plan;
    bool visible = true;
  };

  /// Returns whether it was an offer.
  Result<bool> take_message();
  Result<> take_offer(const guard::BufferOffer& offer, std::span<OwnedFd> fds);
  Result<> take_order(guard::Pulse& pulse);
  void permit_frame();
  /// Fills in `done_`.
  Result<> draw(FrameOrder& order);
  Result<> draw_into_offer();
  Result<> send_done();

  const guard::LinkToSupervisor& link_;
  Exchange& exchange_;
  int stop_fd_;
  int process_id_;
  Surface surface_;
  FrameOrder order_;
  guard::ToRenderer message_;
  guard::FrameDone done_;
  std::vector<PixelRect> damage_;
  std::optional<Instant> first_frame_;
  bool supervisor_gone_ = false;
};

}  // namespace steadylight::app
