#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/input.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <random>
#include <thread>

#include "app/logic/alert_queue.h"
#include "app/logic/effects.h"
#include "app/logic/keys.h"
#include "app/logic/value_store.h"
#include "app/rig.h"
#include "base/file.h"

namespace steadylight::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

bool lamp_is_lit(AppRig& rig) {
  return (rig.picture().at(200, 298) >> 16 & 0xff) > 200;
}

std::string lamp_app(std::string_view keys) {
  return gauge_design() +
         fmt::format("[[bind]]\nnode = 'telltale/too-fast'\nvisible = 'A'\n{}\n", keys);
}

TEST(Telltales, WithNoDataAWarningLightsAndAnIndicatorGoesDark) {
  AppRig warning(lamp_app("telltale = 'warning'"));
  AppRig indicator(lamp_app("telltale = 'indicator'"));
  EXPECT_TRUE(lamp_is_lit(warning));
  EXPECT_FALSE(lamp_is_lit(indicator));
  EXPECT_FALSE(lamp_is_lit(warning.set("A", 0)));
  EXPECT_TRUE(lamp_is_lit(indicator.set("A", 1)));
}

TEST(Telltales, BlinkOnTheClockAndSleepBetween) {
  AppRig rig(lamp_app("blink_ms = 1000"));
  EXPECT_TRUE(lamp_is_lit(rig.set("A", 1)));
  EXPECT_EQ(rig->policy(), app::UpdatePolicy::at(Instant(500ms)));
  EXPECT_FALSE(lamp_is_lit(rig.wait(0.5)));
  EXPECT_TRUE(lamp_is_lit(rig.wait(0.5)));
  EXPECT_EQ(rig.set("A", 0)->policy(), app::UpdatePolicy::idle());
}

TEST(Telltales, TheBulbCheckFollowsTheIgnitionButNotAGapInItsData) {
  AppRig rig(lamp_app("telltale = 'warning'\n[telltales]\nignition = 'B'"));
  EXPECT_FALSE(lamp_is_lit(rig.set("A", 0).set("B", 0)));
  EXPECT_TRUE(lamp_is_lit(rig.set("B", 1).wait(2.9)));
  EXPECT_FALSE(lamp_is_lit(rig.wait(0.2)));
  EXPECT_FALSE(lamp_is_lit(rig.set("B", {}).set("B", 1)));
  EXPECT_TRUE(lamp_is_lit(rig.set("B", 0).set("B", 1)));
}

class AlertOrder : public testing::Test {
 protected:
  int shown_at(Duration time) {
    const auto shown = queue.decide(Instant(time)).shown;
    return shown ? static_cast<int>(*shown) : -1;
  }

  std::vector<app::AlertSpec> specs{
      {.priority = 1}, {.priority = 1, .most_time = 5s}, {.priority = 2, .acknowledge = false}};
  app::AlertQueue queue{specs};
};

TEST_F(AlertOrder, AnAlertKeepsItsLeastTimeUnlessAHigherOneComes) {
  queue.set_condition(1, true, Instant(0s));
  EXPECT_EQ(shown_at(0s), 1);
  queue.set_condition(1, false, Instant(1s));
  queue.set_condition(0, true, Instant(1s));
  EXPECT_EQ(shown_at(1s), 1);
  EXPECT_EQ(shown_at(2s), 0);
  queue.set_condition(2, true, Instant(3s));
  EXPECT_EQ(shown_at(3s), 2);
  queue.acknowledge();
  EXPECT_EQ(shown_at(9s), 2);
  queue.set_condition(2, false, Instant(9s));
  EXPECT_FALSE(queue.decide(Instant(9s)).is_new);
  EXPECT_EQ(shown_at(9s), 0);
}

TEST_F(AlertOrder, ADismissedAlertReturnsOnlyWhenRaisedAgain) {
  queue.set_condition(1, true, Instant(0s));
  queue.set_condition(0, true, Instant(1ms));
  EXPECT_EQ(shown_at(1ms), 1);
  EXPECT_EQ(shown_at(6s), 0);
  queue.acknowledge();
  EXPECT_EQ(shown_at(7s), 0);
  EXPECT_EQ(shown_at(8s), -1);
  queue.set_condition(0, std::nullopt, Instant(9s));
  queue.set_condition(0, true, Instant(9s));
  EXPECT_EQ(shown_at(9s), -1);
  queue.set_condition(0, false, Instant(10s));
  queue.set_condition(0, true, Instant(10s));
  EXPECT_TRUE(queue.decide(Instant(10s)).is_new);
}

std::string alert_app(std::string_view place, std::string_view speed_keys = "") {
  return cluster_design() + fmt::format(R"(
    [[bind]]
    node = "#speed"
    signal = "Vehicle.Speed"
    text = "{{}}"
    {}
    [[on]]
    key = "enter"
    acknowledge = true
    [[alert]]
    frame = "#alert-ice"
    when = "A"
    chime = "ding"
    {})",
                                        speed_keys, place);
}

TEST(Alerts, ShowChimeOnceAndGoWhenAcknowledged) {
  AppRig rig(alert_app("slot = '#alert-slot'"));
  const Pixmap plain = rig.picture();
  EXPECT_FALSE(rig.set("A", 1).wait(3).picture() == plain);
  const app::Effects effects = rig->take_effects();
  ASSERT_EQ(effects.size(), 1);
  EXPECT_EQ(std::get<app::Chime>(effects[0]).name, "ding");
  EXPECT_TRUE(rig.press("enter").picture() == plain);
}

TEST(Alerts, NeverCoverTheSpeed) {
  EXPECT_THAT(start_error(alert_app("slot = '#speed'")),
              testing::HasSubstr("would cover \"#speed\""));
  const std::string moving = alert_app("slot = '#alert-slot'", "move_x = 'or_else(B, 0)'");
  EXPECT_TRUE(AppRig(moving).set("A", 1).set("B", 550).picture() ==
              AppRig(moving).set("B", 550).picture());
}

/// Keeps the app's first input in `seen`.
app::Definition reading(const std::string& expression, std::optional<double>& seen) {
  return {.inputs = {{.expression = expression}}, .present = [&seen](const app::Cluster& cluster) {
            seen = cluster.number({});
            return app::UpdatePolicy::idle();
          }};
}

TEST(Rules, SeeTheValuesFromBeforeTheActionAndKeepLimits) {
  std::optional<double> row;
  AppRig rig(gauge_design() + R"(
    [values]
    Row = { min = 0, max = 2 }
    [[on]]
    key = "down"
    when = "A == 1"
    next = "Row"
    [[on]]
    key = "down"
    when = "A == 1"
    if = "Row == 2"
    send = "top"
    [[on]]
    action = "top"
    set = { Row = -7 })",
             reading("Row", row));
  rig.set("A", 1).set("A", {}).set("A", 1);
  EXPECT_EQ(row, 1);
  rig.set("A", 0).set("A", 1);
  EXPECT_EQ(row, 2);
  rig.press("down");
  EXPECT_EQ(row, 0);
}

TEST(Rules, ThoseThatSetEachOtherOffDoNotStopTheFrames) {
  AppRig rig(gauge_design() + "[[on]]\nkey = 'a'\naction = 'again'\nsend = 'again'");
  EXPECT_EQ(rig.press("a")->policy(), app::UpdatePolicy::now());
}

TEST(Values, ATripIntegratesSpeedWhileItHasData) {
  std::optional<double> metres;
  AppRig rig(gauge_design() + "[values]\nTrip = { unit = 'm', integrate = 'Vehicle.Speed' }",
             reading("Trip", metres));
  rig.set("Vehicle.Speed", 36).wait(10 - 1 / 60.0).set("Vehicle.Speed", {}).wait(5);
  EXPECT_NEAR(*metres, 100, 1e-6);
  EXPECT_EQ(rig->policy(), app::UpdatePolicy::idle());
}

TEST(Reducers, ASlowOrThrowingOneIsReportedWithItsAction) {
  AppRig rig(gauge_design(),
             {.reduce = [](const app::Action& action, app::Cluster&) -> app::Effects {
               if (app::name_of(action) == "key b") throw std::runtime_error("no route");
               std::this_thread::sleep_for(100ms);
               return {app::Chime{"done"}};
             }});
  testing::internal::CaptureStderr();
  rig->send(app::AppAction{"plan route"});
  rig.press("b");
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_THAT(log, testing::HasSubstr("ms over the action 'plan route'"));
  EXPECT_THAT(log, testing::HasSubstr("threw on the action 'key b': no route"));
  EXPECT_EQ(rig->take_effects().size(), 1);
}

TEST(Effects, AllArriveInOrderOnAnotherThreadEvenAtTheEnd) {
  std::vector<int> arrived;
  const app::Definition definition{.on_effect = [&, sender = std::this_thread::get_id()](
                                                    const app::Effect& effect, const app::Send&) {
    if (std::this_thread::get_id() == sender) return;
    arrived.push_back(std::any_cast<int>(std::get<app::AppEffect>(effect).data));
  }};
  const app::ChimesSpec chimes;
  {
    app::EffectRunner runner(definition, chimes, {}, false);
    for (int number = 0; number < 10000; ++number) runner.add({app::AppEffect{"count", number}});
  }
  EXPECT_EQ(arrived.size(), 10000);
  EXPECT_TRUE(std::ranges::is_sorted(arrived));
}

TEST(Effects, AChimeGoesToThePlayer) {
  const ScratchFolder folder;
  const app::ChimesSpec chimes{{"touch"}, {{"ding", folder.path("played")}}};
  const app::Definition definition;
  app::EffectRunner(definition, chimes, {}, true).add({app::Chime{"ding"}});
  EXPECT_TRUE(read_file(folder.path("played"), 1));
}

TEST(Keys, PressesComeFromADeviceThatAppearsLate) {
  const ScratchFolder folder;
  const std::string path = folder.path("event0");
  app::KeyDevices devices({path});
  EXPECT_THAT(devices.read(Instant(0s)), ElementsAre());
  EXPECT_EQ(devices.retry_time(), Instant(1s));
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const OwnedFd wheel(open(path.c_str(), O_RDWR));
  const std::array<input_event, 5> events{{{{}, EV_KEY, KEY_UP, 1},
                                           {{}, EV_SYN, 0, 0},
                                           {{}, EV_KEY, KEY_UP, 2},
                                           {{}, EV_KEY, KEY_UP, 0},
                                           {{}, EV_KEY, KEY_ENTER, 1}}};
  ASSERT_EQ(write(wheel.get(), events.data(), sizeof events), sizeof events);
  EXPECT_THAT(devices.read(Instant(1s)), ElementsAre("up", "enter"));
  EXPECT_EQ(devices.retry_time(), Instant::max());
}

app::HeldValues generation(double number) {
  return {{"Trip", number}, {"Name \"x\"\n", std::string(2000, 'a') + std::to_string(number)}};
}

/// Saves ever later generations, and writes a byte to `progress` before each.
[[noreturn]] void save_for_ever(const std::string& folder, double first, int progress) {
  for (double number = first;; ++number) {
    if (write(progress, "s", 1) != 1 || !app::save_stored_values(folder, generation(number)))
      _exit(1);
  }
}

TEST(StoredValues, AThousandKillsDuringSavesLeaveTheOldOrTheNew) {
  const ScratchFolder folder;
  must(app::save_stored_values(folder.path(), generation(0)));
  std::mt19937 random(1);
  double saved = 0;
  for (int round = 0; round < 1000; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const OwnedFd progress(ends[0]);
    const pid_t saver = fork();
    if (saver == 0) save_for_ever(folder.path(), saved + 1, ends[1]);
    close(ends[1]);
    std::array<char, 4096> bytes{};
    ASSERT_EQ(read(progress.get(), bytes.data(), 1), 1);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 1000));
    kill(saver, SIGKILL);
    waitpid(saver, nullptr, 0);
    double finished = 0;
    for (ssize_t count = 0; (count = read(progress.get(), bytes.data(), bytes.size())) > 0;)
      finished += count;
    const app::HeldValues found = must(app::load_stored_values(folder.path()));
    ASSERT_TRUE(found == generation(saved + finished) || found == generation(saved + finished + 1))
        << round;
    saved = std::get<double>(found[0].value);
  }
  EXPECT_GT(saved, 0);
}

TEST(StoredValues, AreSavedAtABoundedRateAndAtTheEnd) {
  const ScratchFolder folder;
  const std::string state = folder.path("new/state");
  must(app::save_stored_values(state, {{"Retired", 1.0}}));
  const auto stored = [&] { return must(app::load_stored_values(state)); };
  {
    app::ValueSaver saver(state, 1h);
    saver.save({{"Trip", 1.0}});
    ASSERT_TRUE(eventually([&] { return stored().size() == 2; }));
    for (int trip = 2; trip <= 1000; ++trip) saver.save({{"Trip", trip * 0.1}});
    EXPECT_TRUE((stored() == app::HeldValues{{"Trip", 1.0}, {"Retired", 1.0}}));
  }
  EXPECT_TRUE((stored() == app::HeldValues{{"Trip", 1000 * 0.1}, {"Retired", 1.0}}));
}

TEST(StoredValues, AnEmptyVariableNamesNoFolder) {
  const auto try_in_child = [] {
    setenv("STATE_DIRECTORY", "", 1);
    setenv("XDG_STATE_HOME", "", 1);
    setenv("HOME", "/home/car", 1);
    _exit(app::default_state_folder("/a.toml") == "/home/car/.local/state/steadylight/a.toml" ? 0
                                                                                              : 1);
  };
  EXPECT_EXIT(try_in_child(), testing::ExitedWithCode(0), "");
}

TEST(StoredValues, AFileOfAnotherVersionIsKeptAside) {
  const ScratchFolder folder;
  const std::string later = "version = 2\n[values]\nTrip = 5\n";
  folder.write("values.toml", later);
  EXPECT_TRUE(app::recover_stored_values(folder.path()).empty());
  EXPECT_EQ(must(read_file(folder.path("values.toml.unread"), 100)), later);
}

}  // namespace
}  // namespace steadylight::test
