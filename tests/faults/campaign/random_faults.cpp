#include <algorithm>
#include <csignal>
#include <map>
#include <numeric>
#include <thread>

#include "faults/campaign/campaign.h"
#include "faults/rig/legend.h"
#include "support/expectations.h"

namespace steadylight::test {
namespace {

using namespace std::chrono_literals;

// The drive sends each speed once in a lap, so a picture tells when its value was sent. Then the
// signal is silent for a while.
constexpr Duration kDriveStep = 25ms;
constexpr int kDriveSpeeds = 200;
constexpr int kSilentSteps = 24;
constexpr Duration kDriveLap = kDriveStep * (kDriveSpeeds + kSilentSteps);
constexpr Duration kSpeedTimeout = 100ms;

std::string write_driven_app(const ScratchFolder& folder) {
  std::string rows = "time,signal,value\n";
  for (int step = 0; step < kDriveSpeeds + kSilentSteps; ++step) {
    rows += fmt::format("{:.3f},{},{}\n", to_seconds(kDriveStep * step),
                        step < kDriveSpeeds ? "Vehicle.Speed" : "Other", step);
  }
  folder.write("drive.csv", rows);
  return folder.write("app.toml", speed_gauge_toml(fmt::format(R"(timeout_ms = {}
    [[source]]
    replay = 'drive.csv'
    loop = true
    [buffers]
    socket = 'buffers')",
                                                               kSpeedTimeout / 1ms)));
}

/// When `speed` was last sent before `time`.
Instant sending_of(int speed, Instant time, Instant start) {
  const Instant first = start + kDriveStep * speed;
  return first + (time - first) / kDriveLap * kDriveLap;
}

class Saboteur {
 public:
  Saboteur(const ObservedRun& run, std::uint64_t seed) : run_(run), random_(seed) {}

  /// Returns how many faults it made.
  int strike(int most) {
    std::vector<ProcessStatus> children = run_.processes();
    std::erase_if(children,
                  [](const auto& one) { return one.role == "supervisor" || !one.running; });
    if (children.empty()) return 0;
    // Half of the faults hit the renderer, and one in ten comes with a second.
    std::ranges::sort(children, {}, &ProcessStatus::role);
    const auto renderer = std::ranges::find(children, "renderer", &ProcessStatus::role);
    const auto pick = [&] {
      return below(2) == 0 && renderer != children.end() ? *renderer
                                                         : children[below(children.size())];
    };
    const bool is_double = most > 1 && below(10) == 0;
    int made = hit(pick(), !is_double) ? 1 : 0;
    if (!is_double) return made;
    pause(0ms, 20ms);
    return made + (hit(pick(), false) ? 1 : 0);
  }

  /// Stops a child so that its parent is not told why, as a hang would, and lets it go on later.
  void freeze() {
    const std::array roles{"renderer", "renderer", "renderer", "reader", "monitor", "template"};
    const ProcessStatus victim = run_.process(roles[below(roles.size())]);
    if (!run_.send_signal(victim.pid, SIGTSTP)) return;
    ++counts_["freezes"];
    pause(50ms, 600ms);
    run_.send_signal(victim.pid, SIGCONT);
  }

  void pause(Duration least, Duration most) {
    std::this_thread::sleep_for(least + Duration(below((most - least).count())));
  }
  std::size_t below(std::size_t bound) { return random_() % bound; }
  const std::vector<RendererKill>& kills() const { return kills_; }
  const std::map<std::string, int>& counts() const { return counts_; }

 private:
  bool hit(const ProcessStatus& victim, bool is_alone) {
    const bool stops = below(2) == 0;
    const bool has_drawn = run_.sightings().back().drawn_by == victim.pid;
    const Instant time = monotonic_now();
    if (!run_.send_signal(victim.pid, stops ? SIGSTOP : SIGKILL)) return false;
    ++counts_[fmt::format("{} {}", victim.role, stops ? "stops" : "kills")];
    if (has_drawn && is_alone && !stops) kills_.push_back({time, victim.pid});
    return true;
  }

  const ObservedRun& run_;
  std::mt19937_64 random_;
  std::vector<RendererKill> kills_;
  std::map<std::string, int> counts_;
};

void judge_pictures(const ObservedRun& run, const Legend& legend, Duration slack, Report& report) {
  const std::span<const Sighting> sightings = run.sightings();
  int unknown = 0;
  int torn = 0;
  int safe = 0;
  Duration oldest{};
  for (std::size_t index = 0; index + 1 < sightings.size(); ++index) {
    const Sighting& shown = sightings[index];
    const Sighting& next = sightings[index + 1];
    const std::optional<Meaning> meaning = legend.read(shown.hash);
    unknown += meaning ? 0 : 1;
    torn += next.follows_a_tear ? 1 : 0;
    safe += meaning && meaning->kind != Meaning::Kind::Design ? 1 : 0;
    if (meaning && meaning->speed)
      oldest =
          std::max(oldest, next.time - sending_of(*meaning->speed, shown.time, run.start_time()));
  }
  report.check(unknown == 0,
               fmt::format("{} of {} frames were black or otherwise wrong; {} were the safe screen",
                           unknown, sightings.size(), safe));
  report.check(torn == 0, fmt::format("{} frames were written to while on display", torn));
  report.check(oldest <= kSpeedTimeout + 200ms + slack,
               fmt::format("no value was shown for more than {} ms past its timeout (limit 200)",
                           (oldest - kSpeedTimeout) / 1ms));
}

bool shows_a_live_design(const ObservedRun& run, const Legend& legend, Instant since) {
  const Sighting& last = run.sightings().back();
  const std::optional<Meaning> meaning = legend.read(last.hash);
  return last.time > since && meaning && meaning->kind == Meaning::Kind::Design && meaning->speed;
}

}  // namespace

void run_random_faults(const CampaignOptions& options, Report& report) {
  const ScratchFolder folder;
  const app::Definition app{.toml_path = write_driven_app(folder)};
  std::vector<int> speeds(kDriveSpeeds);
  std::iota(speeds.begin(), speeds.end(), 0);
  const Legend legend(app, speeds);
  ObservedRun run({.app = app});
  await_picture(run);

  Saboteur saboteur(run, options.seed);
  for (int made = 0; made < options.faults;) {
    saboteur.pause(100ms, 380ms);
    if (saboteur.below(10) == 0) saboteur.freeze();
    made += saboteur.strike(options.faults - made);
    if (monotonic_now() > run.sightings().back().time + 60s)
      throw std::runtime_error("the display has stood still for a minute:\n" + run.log());
  }
  std::string counts;
  for (const auto& [what, count] : saboteur.counts()) counts += fmt::format(", {} {}", count, what);
  fmt::print("seed {}{}\n", options.seed, counts);

  const Instant end = monotonic_now() + 500ms;
  report.check(eventually([&] {
                 return shows_a_live_design(run, legend, end) &&
                        std::ranges::all_of(run.processes(), &ProcessStatus::running);
               }),
               "at the end every process runs, and the design is live");
  judge_pictures(run, legend, options.slack, report);
  report_restart_times("the gauge", saboteur.kills(), run.sightings(), options.slack, report);
  report.check(run.stop() == 0, "the supervisor lived through it all");
}

}  // namespace steadylight::test
