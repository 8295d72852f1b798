#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "guard/crew/kept_process.h"
#include "guard/display/screen_feed.h"
#include "guard/warden/monitor_process.h"

namespace steadylight::guard {

/// The supervisor's end of the telltale monitor. That starts with the first frame: as a process
/// that is kept running, or on the virtual clock inside the supervisor.
class MonitorKeeper {
 public:
  /// Borrows all.
  MonitorKeeper(CrewContext& context, const Workload& workload, std::span<ScreenFeed> feeds)
      : context_(context), workload_(workload), feeds_(feeds) {}
  MonitorKeeper(const MonitorKeeper&) = delete;
  MonitorKeeper& operator=(const MonitorKeeper&) = delete;
  ~MonitorKeeper() { dismiss(); }

  /// The renderer's frame that has reached the display at `time`.
  void show_flip(std::size_t display, Instant time);
  /// A frame that is kept off the display.
  void show_withheld(std::size_t display, const present::BackBuffer& buffer, Instant time);
  /// Also voids the alarms that are on their way.
  void look_away(std::size_t display);

  /// Call it before each sleep. Returns whether a new monitor has started, which has seen nothing.
  Result<bool> tend(Instant now, PollSet& polls);
  std::vector<LampAlarm> take_alarms(const PollSet& polls);
  void reap(Instant now);
  void dismiss() const;

 private:
  struct Post {
    bool is_watched = false;
    std::int64_t spell = 0;
    /// The memory that the monitor has mapped in each slot.
    std::array<std::uint64_t, kMonitorSlots> memory_ids{};
  };

  Result<Lookout> make_lookout() const;
  Result<> start();
  Result<> make_link();
  void show(Sight sight, const present::BackBuffer* buffer);

  CrewContext& context_;
  const Workload& workload_;
  std::span<ScreenFeed> feeds_;
  std::array<Post, kMaxDisplays> posts_;
  bool is_wanted_ = false;
  /// In lockstep.
  std::optional<Lookout> lookout_;
  /// In real time.
  std::shared_ptr<Pulse> pulse_;
  std::optional<LinkToMonitor> link_;
  OwnedFd far_end_;
  std::optional<KeptProcess> process_;
};

}  // namespace steadylight::guard
