#include <unistd.h>

#include <atomic>
#include <thread>

#include "base/doorbell.h"
#include "base/file.h"
#include "base/matching_paths.h"
#include "faults/gauge_fixture.h"
#include "guard/crew/frame_watch.h"
#include "guard/process/shared_memory.h"

namespace steadylight::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string proc_file(int pid, std::string_view name) {
  return read_file(fmt::format("/proc/{}/{}", pid, name), 1 << 16).value_or("");
}

std::size_t count_in(const std::string& text, std::string_view words) {
  std::size_t count = 0;
  for (auto at = text.find(words); at != std::string::npos; at = text.find(words, at + 1)) ++count;
  return count;
}

class Restarts : public LiveGauge {
 protected:
  /// Gives the app a reducer that calls `misbehave` while `is_broken`, and the speed as its input.
  void add_reducer(const std::function<void()>& misbehave) {
    settings.app.inputs = {{"test", "Vehicle.Speed"}};
    settings.app.reduce = [this, misbehave](const app::Action&, app::Cluster&) {
      if (*is_broken) misbehave();
      return app::Effects();
    };
  }

  std::shared_ptr<std::atomic<bool>> is_broken =
      must(guard::make_shared_with_children<std::atomic<bool>>());
};

TEST_F(Restarts, EachChildComesBackFromAKillOrAStop) {
  start(plain_toml() + "[buffers]\nsocket = 'buffers'");
  for (const char* role : {"renderer", "template", "reader", "monitor", "buffers"}) {
    for (const auto& [signal, speed] : {std::pair(SIGKILL, 130), {SIGSTOP, 77}, {SIGTERM, 42}}) {
      ASSERT_TRUE(is_replaced_after(role, signal)) << role;
      ASSERT_TRUE(drives_at(speed)) << role;
    }
    EXPECT_GE(run->process(role).restarts, 3);
  }
  EXPECT_TRUE(all_were_whole());
  EXPECT_THAT(run->log(), HasSubstr("the reader process was stopped"));
  EXPECT_EQ(run->stop(), 0);
}

TEST_F(Restarts, AllEndWithTheSupervisor) {
  start();
  const std::vector<ProcessStatus> processes = run->processes();
  ASSERT_GE(processes.size(), 5);
  run->send_signal(run->process("supervisor").pid, SIGKILL);
  EXPECT_TRUE(eventually([&] {
    return std::ranges::all_of(processes, [](const ProcessStatus& process) {
      const std::string state = proc_file(process.pid, "stat");
      return state.empty() || state.find(") Z") != std::string::npos;
    });
  }));
}

TEST_F(Restarts, AnIdleClusterSleepsAndIsNotTakenForHung) {
  start();
  const std::vector<ProcessStatus> processes = run->processes();
  const auto wake_ups = [&] {
    std::string all;
    for (const ProcessStatus& process : processes) {
      for (const auto& path : matching_paths(fmt::format("/proc/{}/task/*/status", process.pid))) {
        const std::string status = must(read_file(path, 1 << 16));
        all += status.substr(status.find("voluntary_ctxt_switches"));
      }
    }
    return all;
  };
  EXPECT_TRUE(eventually([&] {
    const std::string before = wake_ups();
    std::this_thread::sleep_for(2500ms);  // Longer than any hang may last.
    return wake_ups() == before;
  }));
  EXPECT_THAT(run->log(), testing::Not(HasSubstr("hung")));
  EXPECT_TRUE(drives_at(77));
}

TEST_F(Restarts, AStuckReducerGivesALiveSafeScreenUntilARendererGetsThrough) {
  settings.options.rotation = present::Rotation::Half;
  add_reducer([] { std::this_thread::sleep_for(1h); });
  start();
  *is_broken = true;
  EXPECT_TRUE(drives_at(77, Kind::SafeScreen));
  EXPECT_TRUE(drives_at(130, Kind::SafeScreen));
  EXPECT_TRUE(status_has(R"("safe_screen": "shown")"));
  *is_broken = false;
  EXPECT_TRUE(shows({Kind::Design, 130}));
  EXPECT_THAT(run->log(), HasSubstr("the renderer process hung"));
  EXPECT_TRUE(all_were_whole());
}

TEST_F(Restarts, ARendererThatIsFrozenInItsSleepIsFoundByItsSignals) {
  start();
  // SIGTSTP stands in for a hang: a parent does not act on it.
  const int renderer = run->process("renderer").pid;
  ASSERT_TRUE(run->send_signal(renderer, SIGTSTP));
  ASSERT_TRUE(
      eventually([&] { return proc_file(renderer, "stat").find(") T") != std::string::npos; }));
  const std::size_t first = run->sightings().size();
  EXPECT_TRUE(drives_at(77));
  EXPECT_TRUE(std::ranges::any_of(run->sightings().subspan(first), [&](const Sighting& one) {
    return legend->read(one.hash) == Meaning{Kind::SafeScreen, 77};
  }));
  EXPECT_NE(run->process("renderer").pid, renderer);
}

TEST_F(Restarts, AHungReaderLetsValuesGoStaleAndIsReplaced) {
  folder.write("drive.csv", "time,signal,value\n0,Vehicle.Speed,42\n0.1,Vehicle.Speed,42\n");
  start(speed_gauge_toml("timeout_ms = 500\n[[source]]\nreplay = 'drive.csv'\nloop = true"));
  const std::size_t first = run->sightings().size();
  EXPECT_TRUE(is_replaced_after("reader", SIGTSTP));
  EXPECT_TRUE(shows({Kind::Design, 42}));
  EXPECT_TRUE(std::ranges::any_of(run->sightings().subspan(first), [&](const Sighting& one) {
    return !legend->read(one.hash).value().speed;
  }));
  EXPECT_THAT(run->log(), HasSubstr("the reader process hung"));
}

TEST_F(Restarts, AHungMonitorIsReplaced) {
  start();
  ASSERT_TRUE(run->send_signal(run->process("monitor").pid, SIGTSTP));
  EXPECT_TRUE(drives_at(77));
  EXPECT_TRUE(drives_at(130));
  EXPECT_TRUE(comes_true([&] { return run->process("monitor").restarts == 1; }));
}

TEST_F(Restarts, ACrashLoopBacksOffBehindTheSafeScreen) {
  add_reducer([] { _exit(3); });
  start();
  *is_broken = true;
  const Instant began = monotonic_now();
  EXPECT_TRUE(drives_at(77, Kind::SafeScreen));
  const int restarts = run->process("renderer").restarts;
  EXPECT_TRUE(
      comes_true([&] { return run->process("renderer").restarts >= std::max(restarts, 7); }));
  EXPECT_GE(monotonic_now() - began, 125ms + 250ms + 500ms);
  *is_broken = false;
  EXPECT_TRUE(shows({Kind::Design, 77}));
  EXPECT_TRUE(status_has("the renderer process ended with status 3"));
}

TEST_F(Restarts, NoChimeOrBulbCheckIsRepeatedAndNoValueIsLost) {
  std::string toml = plain_toml() + R"(
    [telltales]
    bulb_check_ms = 600
    [values]
    Count = { stored = true }
    [[on]]
    when = 'Vehicle.Speed > 50'
    chime = 'rule'
    next = 'Count'
    [[on]]
    when = 'Count == 2'
    chime = 'second')";
  settings.app.inputs = {{"test", "Vehicle.Speed > 50"}};
  settings.app.reduce = [](const app::Action& action, app::Cluster& cluster) {
    const auto* changed = std::get_if<app::InputChanged>(&action);
    if (changed && cluster.value(changed->input).is_true()) return app::Effects{app::Chime{"own"}};
    return cluster.reduce_by_default(action);
  };
  write_app(toml);
  learn_pictures();
  write_app(
      toml.erase(toml.find("bulb_check = false"), std::string_view("bulb_check = false").size()));
  run.emplace(settings);
  ASSERT_TRUE(status_has("renderer"));
  ASSERT_TRUE(drives_at(77));  // With a dark lamp, so the bulb check is over.
  ASSERT_TRUE(status_has(R"("safe_screen": "ready")"));
  ASSERT_TRUE(comes_true([&] { return count_in(run->log(), "chime: ") == 2; }));
  const std::size_t first = run->sightings().size();
  for (const char* role : {"renderer", "template", "renderer"})
    ASSERT_TRUE(is_replaced_after(role, SIGKILL));
  ASSERT_TRUE(drives_at(42));
  ASSERT_TRUE(drives_at(130));
  EXPECT_TRUE(all_were_whole(first));
  EXPECT_EQ(run->stop(), 0);
  EXPECT_EQ(count_in(run->log(), "chime: rule"), 2);
  EXPECT_EQ(count_in(run->log(), "chime: own"), 2);
  EXPECT_EQ(count_in(run->log(), "chime: second"), 1);
}

TEST_F(Restarts, OnTheVirtualClockAKillChangesNoFrame) {
  folder.write(
      "drive.csv",
      "time,signal,value\n0,Vehicle.Speed,42\n0.1,Vehicle.Speed,77\n0.2,Vehicle.Speed,130\n");
  write_app(plain_toml() + "[[source]]\nreplay = 'drive.csv'");
  learn_pictures();
  settings.options.fast = settings.options.hold = true;
  settings.app.inputs = {{"test", "Vehicle.Speed == 77"}};
  settings.app.reduce = [&](const app::Action&, app::Cluster& cluster) {
    if (cluster.value({}).is_true() && !is_broken->exchange(true)) raise(SIGKILL);
    return app::Effects();
  };
  run.emplace(settings);
  ASSERT_TRUE(shows({Kind::Design, 130}));
  const auto sightings = run->sightings();
  ASSERT_EQ(sightings.size(), 3);
  EXPECT_EQ(legend->read(sightings[1].hash), (Meaning{Kind::Design, 77}));
  EXPECT_NE(sightings[0].drawn_by, sightings[1].drawn_by);
}

TEST(Pulse, RingsOnlyWhenTheSupervisorWouldLookTooLate) {
  const Doorbell bell;
  const auto rang = [&] {
    const bool readable = must(wait_for_any(std::array{bell.fd()}, {})).any();
    bell.answer();
    return readable;
  };
  guard::Pulse pulse(bell.fd());
  const Instant start(1s);
  EXPECT_EQ(pulse.next_look(start, 100ms), Instant::max());
  pulse.owe(start);
  EXPECT_TRUE(rang());
  EXPECT_EQ(pulse.next_look(start, 100ms), start + 100ms);
  for (Instant now = start; now < start + 1s; now += 16ms) {
    pulse.owe(now);
    pulse.beat(now + 1ms);
    EXPECT_EQ(pulse.next_look(now + 2ms, 100ms), now + 101ms);
  }
  EXPECT_FALSE(rang());
  pulse.beat(start + 1s, start + 5s);
  EXPECT_EQ(pulse.next_look(start + 2s, 100ms), start + 5100ms);
}

TEST(FrameWatch, ChangesThatNoPassTakesAreOwedFromWhenTheyWereSeen) {
  const Doorbell bell;
  const Doorbell changes;
  guard::RendererVitals vitals(bell.fd());
  guard::FrameWatch watch(vitals, {changes.fd(), -1});
  const auto owed_at = [&](Duration time) {
    guard::PollSet polls;
    return watch.owed_since(Instant(time), 120ms, polls);
  };
  vitals.reducer.beat(Instant(0ms));
  changes.ring();
  EXPECT_EQ(owed_at(39ms), Instant::max());
  EXPECT_EQ(owed_at(40ms), Instant(40ms));
  EXPECT_EQ(owed_at(500ms), Instant(40ms));
  changes.answer();
  vitals.looper.owe(Instant(45ms));
  vitals.reducer.beat(Instant(501ms));
  EXPECT_EQ(owed_at(502ms), Instant(45ms));
  vitals.looper.beat(Instant(503ms));
  EXPECT_EQ(owed_at(900ms), Instant::max());
}

}  // namespace
}  // namespace steadylight::test
