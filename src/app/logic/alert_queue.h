#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "app/spec/app_spec.h"
#include "guard/process/carryover.h"

namespace steadylight::app {

/// Picks the one alert to show: the highest priority, and among equals the one raised first. An
/// alert keeps the screen for its least time, unless one of higher priority needs it.
class AlertQueue {
 public:
  struct Decision {
    std::optional<std::size_t> shown;
    /// It is on screen for the first time since it was raised.
    bool is_new = false;
    /// Those that are shown or wait.
    int count = 0;
    Instant next_change = Instant::max();
  };

  /// Borrows `specs`.
  explicit AlertQueue(std::span<const AlertSpec> specs) : specs_(specs), states_(specs.size()) {}

  /// With no data an alert is not shown, but stays acknowledged if it was.
  void set_condition(std::size_t alert, std::optional<bool> holds, Instant now);
  /// The alert on screen goes once its least time is over, until it is raised again.
  void acknowledge();
  Decision decide(Instant now);
  void keep_in(guard::KeptState& kept);

 private:
  struct State {
    bool holds = false;
    /// Empty while its condition is known to be false.
    std::optional<Instant> raised;
    bool announced = false;
    bool dismissed = false;
  };

  bool waits(std::size_t alert) const { return states_[alert].holds && !states_[alert].dismissed; }
  std::optional<std::size_t> most_urgent() const;

  std::span<const AlertSpec> specs_;
  std::vector<State> states_;
  std::optional<std::size_t> shown_;
  Instant shown_since_;
};

}  // namespace steadylight::app
