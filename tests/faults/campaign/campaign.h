#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "faults/rig/observed_run.h"

// The fault campaign: docs/availability.md says what it does and how it judges.
namespace steadylight::test {

struct CampaignOptions {
  std::uint64_t seed = 1;
  int faults = 1000;
  /// For each of the two timed designs.
  int restarts = 100;
  /// Added to each limit in time.
  Duration slack{};
};

/// Prints findings, and remembers whether any broke a limit.
class Report {
 public:
  void check(bool holds, const std::string& finding);
  bool passed() const { return passed_; }

 private:
  bool passed_ = true;
};

struct RendererKill {
  Instant time;
  int pid = 0;
};

/// Waits for the first frame of a renderer.
void await_picture(const ObservedRun& run);
/// Checks the times from each kill to the first frame of a later renderer.
void report_restart_times(std::string_view subject, std::span<const RendererKill> kills,
                          std::span<const Sighting> sightings, Duration slack, Report& report);

/// Kills, stops and freezes random children of an app that is being driven.
void run_random_faults(const CampaignOptions& options, Report& report);
/// Kills the renderer of the example cluster, and of a design with 10,000 nodes.
void run_timed_restarts(const CampaignOptions& options, Report& report);

}  // namespace steadylight::test
