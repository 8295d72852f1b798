#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "steadylight/present/overload.h"
#include "steadylight/present/statistics.h"

namespace steadylight::present {

struct LivePlan {
  /// The refresh to aim at: Present::not_before.
  std::int64_t target = 0;
  /// When to read the inputs and start.
  Instant start;
  /// When the frame will be seen: the time to animate for.
  Instant shown;
};

/// Paces gauges: one present in flight, each started as late as is safe. It only computes, so it
/// can live in the process that draws.
class LivePacer {
 public:
  /// A frame starts the worst recent cost plus `margin` before its refresh, and at least
  /// `least_lead` before it. That leaves room for a dear frame after many cheap ones.
  explicit LivePacer(Duration margin = std::chrono::milliseconds(1),
                     Duration least_lead = std::chrono::microseconds(2500))
      : margin_(margin), least_lead_(least_lead) {}

  /// Call when a frame is needed and none is in flight. Changes nothing, so a plan may be let go.
  LivePlan plan(const RefreshClock& clock, Instant now) const;
  /// The planned frame was handed to the swap chain at `presented`, and ended as `report` says.
  void finish(const LivePlan& plan, Instant presented, const PresentReport& report, Rate rate);

  /// Above 0 under overload, when the application should cut its effects.
  int extra_repeats() const { return overload_.extra_repeats(); }

 private:
  Duration margin_;
  Duration least_lead_;
  std::array<Duration, 120> costs_{};
  std::size_t frames_ = 0;
  Duration worst_cost_{};
  Duration usual_cost_{};
  std::int64_t last_refresh_ = 0;
  Overload overload_;
};

}  // namespace steadylight::present
