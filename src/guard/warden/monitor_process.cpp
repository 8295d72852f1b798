#include "guard/warden/monitor_process.h"

namespace steadylight::guard {
namespace {

class MonitorProcess {
 public:
  MonitorProcess(Lookout lookout, OwnedFd socket)
      : lookout_(std::move(lookout)), link_(std::move(socket)) {}

  Result<> run(Pulse& pulse, int stop_fd) {
    while (true) {
      // The time comes first: no frame that was up by then may be missed.
      const Instant now = monotonic_now();
      pulse.owe(now);
      SL_TRY_ASSIGN(const Transfer state, take_sights());
      if (state == Transfer::Closed) return {};
      for (const LampAlarm& alarm : lookout_.check(std::max(now, newest_)))
        SL_TRY(link_.send(alarm));
      const Instant next = std::min(lookout_.next_check(), next_second_look(now));
      pulse.beat(now, next);
      SL_TRY_ASSIGN(const auto readable,
                    wait_for_any(std::array{stop_fd, link_.fd(), lookout_.fd()}, next));
      if (readable[0]) return {};
    }
  }

 private:
  /// A renderer may post a lamp's stencil a little after the frame, with no new frame to wake us.
  Instant next_second_look(Instant now) const {
    using namespace std::chrono_literals;
    for (const Duration delay : {25ms, 150ms}) {
      if (newest_ + delay > now) return newest_ + delay;
    }
    return Instant::max();
  }

  Result<Transfer> take_sights() {
    for (Sight sight;;) {
      SL_TRY_ASSIGN(const Received received, link_.receive(sight));
      if (received.state != Transfer::Done) return received.state;
      std::optional<ShownFrame> frame;
      if (sight.slot) {
        present::MappedBuffer& buffer = buffers_.at(sight.display).at(*sight.slot);
        if (!received.fds.empty()) {
          SL_TRY_ASSIGN(buffer, present::MappedBuffer::map(received.fds[0].get(), sight.shape));
        }
        frame = {buffer.pixels(), sight.rotation, sight.time};
        newest_ = std::max(newest_, std::min(sight.time, monotonic_now()));
      }
      lookout_.show(sight.display, frame, sight.spell);
    }
  }

  Lookout lookout_;
  Link<LampAlarm, Sight> link_;
  std::array<std::array<present::MappedBuffer, kMonitorSlots>, kMaxDisplays> buffers_;
  /// When the newest frame came.
  Instant newest_ = Instant::min();
};

}  // namespace

Result<> run_monitor(Lookout lookout, OwnedFd socket, Pulse& pulse, int stop_fd) {
  return MonitorProcess(std::move(lookout), std::move(socket)).run(pulse, stop_fd);
}

}  // namespace steadylight::guard
