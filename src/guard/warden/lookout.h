#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "guard/crew/workload.h"
#include "guard/monitor/monitor.h"

namespace steadylight::guard {

/// A Verdict, as plain data.
struct LampAlarm {
  std::size_t display = 0;
  /// That of the frame that it is about: see Lookout::show.
  std::int64_t spell = 0;
  Verdict::Fault fault = Verdict::Fault::Missing;
  std::array<char, 400> message{};
};

/// The telltale monitors of all displays, with their signals.
class Lookout {
 public:
  /// `periods` are those of the displays' refreshes.
  static Result<Lookout> create(const Workload& workload, std::span<const Duration> periods);

  /// `spell` counts how often the supervisor has said to look away. No frame is one such time.
  void show(std::size_t display, const std::optional<ShownFrame>& frame, std::int64_t spell);
  /// Call it after show(), when fd() is readable, and at next_check().
  std::vector<LampAlarm> check(Instant now);
  int fd() const { return view_->wake_fd(); }
  Instant next_check() const;

 private:
  struct Post {
    std::optional<TelltaleMonitor> monitor;
    std::int64_t spell = 0;
  };

  std::vector<Post> posts_;
  std::optional<signals::SignalView> view_;
};

}  // namespace steadylight::guard
