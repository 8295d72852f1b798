#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>

#include "faults/rig/legend.h"
#include "faults/rig/observed_run.h"
#include "support/expectations.h"

namespace steadylight::test {

/// A speed gauge whose signal is set through its socket, and never times out.
class LiveGauge : public testing::Test {
 protected:
  using Kind = Meaning::Kind;

  void write_app(const std::string& toml) {
    settings.app.toml_path = folder.write("app.toml", toml);
  }

  void learn_pictures() {
    legend.emplace(app::Definition{.toml_path = settings.app.toml_path}, std::array{42, 77, 130},
                   settings.options.rotation == present::Rotation::Half);
  }

  /// Runs it until it shows 42, and has its safe screen.
  void start(const std::string& toml = plain_toml()) {
    write_app(toml);
    learn_pictures();
    run.emplace(settings);
    ASSERT_TRUE(status_has(R"("safe_screen": "ready")"));
    ASSERT_TRUE(drives_at(42));
  }

  static std::string plain_toml() { return speed_gauge_toml("timeout_ms = 'never'\n"); }

  testing::AssertionResult comes_true(const std::function<bool()>& holds) const {
    if (eventually(holds)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << run->status() << run->log();
  }

  testing::AssertionResult status_has(std::string_view words) const {
    return comes_true([&] { return run->status().find(words) != std::string::npos; });
  }

  testing::AssertionResult shows(Meaning meaning) const {
    return comes_true([&] {
      return !run->sightings().empty() && legend->read(run->sightings().back().hash) == meaning;
    });
  }

  testing::AssertionResult drives_at(int speed, Kind kind = Kind::Design) const {
    run->set("Vehicle.Speed", speed);
    return shows({kind, speed});
  }

  /// Signals a process, and waits for its successor, and for a renderer's frame if it must draw.
  testing::AssertionResult is_replaced_after(const std::string& role, int signal) const {
    const int victim = run->process(role).pid;
    const int renderer = run->sightings().back().drawn_by;
    if (!run->send_signal(victim, signal)) return testing::AssertionFailure() << "no " << role;
    return comes_true([&] {
      const int drawn_by = run->sightings().back().drawn_by;
      const ProcessStatus next = run->process(role);
      return next.running && next.pid != victim &&
             ((role != "renderer" && role != "template") ||
              (drawn_by != renderer && drawn_by != 0));
    });
  }

  /// No frame from the `first` on was black, torn or otherwise wrong.
  bool all_were_whole(std::size_t first = 0) const {
    return std::ranges::all_of(run->sightings().subspan(first), [&](const Sighting& one) {
      return legend->read(one.hash) && !one.follows_a_tear;
    });
  }

  ScratchFolder folder;
  ObservedRun::Settings settings;
  std::optional<Legend> legend;
  std::optional<ObservedRun> run;
};

}  // namespace steadylight::test
