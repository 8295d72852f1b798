#include <algorithm>
#include <cmath>
#include <csignal>
#include <thread>

#include "faults/campaign/campaign.h"
#include "support/expectations.h"

namespace steadylight::test {
namespace {

/// A 1920x720 frame of 5,000 cells. Each is a rounded box with a text of its own.
std::string large_design() {
  constexpr int kColumns = 100;
  constexpr int kRows = 50;
  const auto node = [](std::string_view name, std::string_view type, float x, float y, float width,
                       float height, float grey, std::string_view more) {
    return fmt::format(
        R"({{"id":"{0}","name":"{0}","type":"{1}","relativeTransform":[[1,0,{2}],[0,1,{3}]],)"
        R"("size":{{"x":{4},"y":{5}}},"fills":[{{"type":"SOLID","color":)"
        R"({{"r":{6},"g":{6},"b":{6},"a":1}}}}],{7}}})",
        name, type, x, y, width, height, grey, more);
  };
  const auto text = [](int number, int size) {
    return fmt::format(R"("characters":"{}","style":{{"fontFamily":"Inter","fontSize":{}}})",
                       number, size);
  };
  std::string cells;
  for (int cell = 0; cell < kColumns * kRows; ++cell) {
    const int row = cell / kColumns;
    const std::string label = node(fmt::format("t{}", cell), "TEXT", 0, 2, 18, 9, 1, text(cell, 6));
    cells += node(fmt::format("c{}", cell), "FRAME", 19.2F * static_cast<float>(cell % kColumns),
                  14.4F * static_cast<float>(row), 18, 13, 0.3F,
                  fmt::format(R"("cornerRadius":3,"children":[{}])", label)) +
             ",";
  }
  cells += node("#speed", "TEXT", 860, 300, 200, 100, 1, text(88, 84));
  return fmt::format(
      R"({{"document":{{"id":"0","type":"DOCUMENT","children":[)"
      R"({{"id":"1","name":"Page","type":"CANVAS","children":[{}]}}]}}}})",
      node("root", "FRAME", 0, 0, 1920, 720, 0.1F, fmt::format(R"("children":[{}])", cells)));
}

std::string write_large_app(const ScratchFolder& folder) {
  folder.write("design.json", large_design());
  return folder.write("app.toml", fmt::format(R"(
    [design]
    file = 'design.json'
    root = 'root'
    fonts = '/usr/share/fonts/opentype/inter'
    [[source]]
    replay = '{}'
    loop = true
    [[bind]]
    node = '#speed'
    signal = 'Vehicle.Speed'
    text = '{{:.0f}}'
    role = 'speed')",
                                              source_path("examples/speedometer/drive.csv")));
}

int last_renderer_of(const ObservedRun& run) {
  return run.sightings().empty() ? 0 : run.sightings().back().drawn_by;
}

void time_restarts(std::string_view subject, const std::string& toml_path,
                   const CampaignOptions& options, Report& report) {
  ObservedRun run({.app = {.toml_path = toml_path}, .reads_pixels = false});
  await_picture(run);
  eventually([&] { return run.status().find(R"("safe_screen": "ready")") != std::string::npos; });
  std::mt19937_64 random(options.seed);
  std::vector<RendererKill> kills;
  while (std::ssize(kills) < options.restarts) {
    // Sooner would be a crash loop.
    std::this_thread::sleep_for(std::chrono::microseconds(130'000 + random() % 70'000));
    const RendererKill kill{monotonic_now(), last_renderer_of(run)};
    if (run.send_signal(kill.pid, SIGKILL)) kills.push_back(kill);
    if (!eventually(
            [&] { return last_renderer_of(run) != kill.pid && last_renderer_of(run) != 0; }))
      throw std::runtime_error("no new renderer came:\n" + run.log());
  }
  report_restart_times(subject, kills, run.sightings(), options.slack, report);
  run.stop();
}

}  // namespace

void await_picture(const ObservedRun& run) {
  if (!eventually([&] { return last_renderer_of(run) != 0; }))
    throw std::runtime_error("the app shows nothing:\n" + run.log());
}

void report_restart_times(std::string_view subject, std::span<const RendererKill> kills,
                          std::span<const Sighting> sightings, Duration slack, Report& report) {
  std::vector<double> refreshes;
  for (const RendererKill& kill : kills) {
    const auto next = std::find_if(
        std::ranges::lower_bound(sightings, kill.time, {}, &Sighting::time), sightings.end(),
        [&](const Sighting& one) { return one.drawn_by != 0 && one.drawn_by != kill.pid; });
    refreshes.push_back(next == sightings.end() ? INFINITY
                                                : 60 * to_seconds(next->time - kill.time));
  }
  if (refreshes.empty()) return;
  std::ranges::sort(refreshes);
  const auto percentile = [&](std::size_t percent) {
    return refreshes[(refreshes.size() * percent + 99) / 100 - 1];
  };
  const double more = 60 * to_seconds(slack);
  report.check(percentile(50) <= 3 + more && percentile(99) <= 6 + more,
               fmt::format("{}: from a kill to a new renderer's frame, {:.1f} refreshes at the "
                           "median (limit 3) and {:.1f} at the 99th percentile (6), of {} kills",
                           subject, percentile(50), percentile(99), refreshes.size()));
}

void run_timed_restarts(const CampaignOptions& options, Report& report) {
  time_restarts("the example cluster", source_path("examples/cluster/app.toml"), options, report);
  const ScratchFolder folder;
  time_restarts("10,000 nodes", write_large_app(folder), options, report);
}

}  // namespace steadylight::test
