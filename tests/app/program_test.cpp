#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "app/rig.h"
#include "assets/image/decode.h"
#include "base/file.h"
#include "support/program.h"

// Runs the program as a user does.
namespace steadylight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr std::string_view kSpeedText =
    "[[bind]]\nnode = '#speed'\nsignal = 'Vehicle.Speed'\ntext = '{:.0f}'\n";

std::string text_of(const std::string& path) {
  return read_file(path, 1 << 24).value_or("");
}

std::string replaced(std::string text, std::string_view old, std::string_view by) {
  return text.replace(text.find(old), old.size(), by);
}

class Program : public testing::Test {
 protected:
  std::string write_app(const std::string& toml) const { return folder.write("app.toml", toml); }

  /// The last picture of a run on the virtual clock.
  Pixmap last_frame(Words arguments, int frames) const {
    const std::string picture = folder.path("last.png");
    arguments.insert(arguments.end(),
                     {"--fast", "--frames", std::to_string(frames), "--screenshot", picture});
    const Outcome outcome = run_program(arguments);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    return must(assets::read_image(picture));
  }

  Pixmap speed_saying(const std::string& text) const {
    return last_frame(
        {"run", folder.write("constant.toml",
                             gauge_design() + "[[bind]]\nnode = '#speed'\ntext = '" + text + "'")},
        1);
  }

  /// Runs in real time, and waits for the first frame.
  std::unique_ptr<Process> start_live(const std::string& app, const Words& more = {}) const {
    Words command{program_path(), "run",          app,
                  "--output",     "virtual",      "--socket",
                  socket,         "--screenshot", folder.path("live.png")};
    command.insert(command.end(), more.begin(), more.end());
    auto process = std::make_unique<Process>(command);
    if (!eventually([&] { return frames_shown() > 0; }))
      throw std::runtime_error(process->errors());
    return process;
  }

  Pixmap stop_live(Process& process) const {
    kill(process.pid(), SIGTERM);
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return must(assets::read_image(folder.path("live.png")));
  }

  int status_number(const std::string& after) const {
    const std::string json = run_program({"status", "--json", "--socket", socket}).out;
    const std::size_t at = json.find(after);
    return at == std::string::npos ? 0 : std::stoi(json.substr(at + after.size()));
  }
  int frames_shown() const { return status_number("\"frames\": "); }
  pid_t pid_of(const std::string& role) const {
    return status_number("\"" + role + "\", \"pid\": ");
  }

  void set_and_await_frame(const std::string& signal, const std::string& value) const {
    const int before = frames_shown();
    ASSERT_EQ(run_program({"signal", "set", signal, value, "--socket", socket}).status, 0);
    ASSERT_TRUE(eventually([&] { return frames_shown() > before; }));
  }

  ScratchFolder folder;
  std::string socket = folder.path("socket");
  std::string live_app = gauge_design() + "[signals.'Vehicle.Speed']\ntimeout_ms = 'never'\n" +
                         std::string(kSpeedText);
};

TEST_F(Program, FastRunsShowEachLineAtItsRefreshAndThenGoStale) {
  folder.write("drive.csv", "time,signal,value\n5.0,Vehicle.Speed,10\n5.1,Vehicle.Speed,20\n");
  const Words run{
      "run", write_app(gauge_design() + "[[source]]\nreplay = 'drive.csv'\n" +
                       "[signals.'Vehicle.Speed']\ntimeout_ms = 500\n" + std::string(kSpeedText))};
  EXPECT_TRUE(last_frame(run, 1) == speed_saying("10"));
  EXPECT_TRUE(last_frame(run, 6) == speed_saying("10"));
  EXPECT_TRUE(last_frame(run, 7) == speed_saying("20"));
  EXPECT_TRUE(last_frame(run, 39) == speed_saying("--"));
}

TEST_F(Program, TheDemoChecksCleanAndEqualsItsSimulation) {
  const app::Definition demo{.toml_path = source_path("examples/cluster/app.toml")};
  const Outcome checked = run_program({"check", demo.toml_path});
  EXPECT_EQ(checked.status, 0);
  EXPECT_EQ(checked.err, "");
  auto simulation = must(app::Simulation::start(demo));
  must(simulation.advance(std::chrono::seconds(8)));
  EXPECT_TRUE(last_frame({"demo", "--threads", "2"}, 481) == simulation.picture());
}

TEST_F(Program, WithNoDisplayRunFailsAndDemoSavesPictures) {
  // A DRM device that does not exist keeps this off any real screen.
  const Words headless{"env", "-u",          "DISPLAY",     "-u", "WAYLAND_DISPLAY",
                       "-C",  folder.path(), program_path()};
  Words run = headless;
  run.insert(run.end(), {"run", write_app(gauge_design() + "[display]\ndevice = 'no-card'"),
                         "--socket", socket});
  EXPECT_EQ(Process(run).wait().status, 1);
  if (access("/dev/dri", F_OK) == 0) GTEST_SKIP() << "the demo would take this machine's screen";
  Words demo = headless;
  demo.insert(demo.end(), {"demo", "--frames", "10", "--socket", socket, "--state", folder.path()});
  EXPECT_THAT(Process(demo).wait().out, HasSubstr("steadylight-demo.png"));
  EXPECT_EQ(must(assets::read_image(folder.path("steadylight-demo.png"))).width, 1920);
  EXPECT_EQ(must(assets::read_image(folder.path("steadylight-demo-animation.png"))).width, 1920);
}

TEST_F(Program, BadFilesAndCallsGetACauseAndAStatus) {
  for (const std::string content : {"", "{\"document\": {", "\x89PNG"}) {
    folder.write("design.json", content);
    const Outcome outcome =
        run_program({"run", write_app("[design]\nfile = 'design.json'\nroot = 'a'"), "--fast"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("design.json"));
  }
  EXPECT_THAT(run_program({"run", folder.path("none.toml")}).err,
              HasSubstr("none.toml: No such file"));
  EXPECT_THAT(run_program({"run", write_app("")}).err, HasSubstr("needs the key 'design'"));
  EXPECT_EQ(run_program({"run", write_app(gauge_design()), "--frames", "0"}).status, 2);
  EXPECT_EQ(run_program({"status", "--socket", socket}).status, 1);
}

TEST_F(Program, ALiveAppShowsSignalsAndItsRendererSleepsBetween) {
  const auto process = start_live(write_app(live_app));
  set_and_await_frame("Vehicle.Speed", "42");
  const auto wake_ups = [renderer = pid_of("renderer")] {
    return Process({"sh", "-c",
                    fmt::format("cat /proc/{}/task/*/status | grep ctxt_switches", renderer)})
        .wait()
        .out;
  };
  const int frames = frames_shown();
  EXPECT_TRUE(eventually([&] {
    const std::string before = wake_ups();
    for (int count = 0; count < 10; ++count)
      run_program({"signal", "set", "Vehicle.Speed", "42", "--socket", socket});
    return !before.empty() && wake_ups() == before;
  }));
  EXPECT_EQ(frames_shown(), frames);
  EXPECT_THAT(run_program({"status", "--socket", socket}).out, HasSubstr("renderer"));
  EXPECT_TRUE(stop_live(*process) == speed_saying("42"));
}

TEST_F(Program, WatchTakesAGoodSaveKeepsValuesAndSurvivesABadOne) {
  const std::string counting = gauge_design() + R"(
    [signals.Button]
    [values]
    Count = { stored = true }
    [[on]]
    when = "Button"
    next = "Count"
    [[bind]]
    node = "#speed"
    text = "{Count}")";
  const Words state{"--state", folder.path("state")};
  const auto process = start_live(write_app(counting), {"--watch", state[0], state[1]});
  set_and_await_frame("Button", "1");
  const auto save_and_await = [&](const std::string& toml, std::string_view message) {
    write_app(toml);
    return eventually([&] { return process->errors().find(message) != std::string::npos; });
  };
  ASSERT_TRUE(save_and_await(replaced(counting, "#speed", "#sped"), "the nearest is '#speed'"));
  ASSERT_TRUE(save_and_await(counting + "\nnonsense", "app.toml:15"));
  const int frames = frames_shown();
  ASSERT_TRUE(save_and_await(replaced(counting, "{Count}", "{Count}x"), "reloaded"));
  ASSERT_TRUE(eventually([&] { return frames_shown() > frames; }));
  EXPECT_TRUE(stop_live(*process) == speed_saying("1x"));
  EXPECT_TRUE(last_frame({"run", folder.path("app.toml"), state[0], state[1]}, 1) ==
              speed_saying("1x"));
  EXPECT_TRUE(last_frame({"run", folder.path("app.toml")}, 1) == speed_saying("0x"));
}

TEST_F(Program, TestStoresScreenshotsAndFindsAChange) {
  const std::string toml =
      gauge_design() + fmt::format("[[source]]\nreplay = '{}'\n[test]\nseconds = [0, 1.5]\n{}",
                                   source_path("examples/speedometer/drive.csv"), kSpeedText);
  const std::string app = write_app(toml);
  EXPECT_THAT(run_program({"test", app}).out, HasSubstr("--update"));
  EXPECT_EQ(run_program({"test", app, "--update"}).status, 0);
  EXPECT_EQ(run_program({"test", app}).status, 0);
  EXPECT_TRUE(must(assets::read_image(folder.path("screenshots/1.5s.png"))) ==
              last_frame({"run", app}, 91));
  const Outcome changed = run_program({"test", write_app(toml + "unit = 'mph'")});
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out, AllOf(HasSubstr("0 s: same"), HasSubstr("1.5s.difference.png")));
}

TEST_F(Program, InitWritesAnAppThatRunsAndCheckListsWhatIsUnbound) {
  const Words init{"init", source_path("examples/speedometer/design.json"), "-o",
                   folder.path("app.toml")};
  ASSERT_EQ(run_program(init).status, 0);
  EXPECT_EQ(run_program(init).status, 1);
  EXPECT_THAT(text_of(init[3]),
              AllOf(HasSubstr("root = \"#gauge\""), HasSubstr("# node = \"#peak\"")));
  EXPECT_TRUE(last_frame({"run", init[3]}, 1) == speed_saying("--"));
  const Outcome checked = run_program({"check", init[3]});
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.err,
              AllOf(HasSubstr("\"#speed\" is unbound"), HasSubstr("\"telltale/too-fast\"")));
}

std::string real_drive(const std::string& folder) {
  return fmt::format(R"(
    [[source]]
    replay = "{0}/can_sample.log"
    dbc = "{0}/sample_can_spec.dbc"
    [signals]
    "Vehicle.Speed".from = "ID_D1.SPEED"
    Rpm.from = "ID_140.RPM"
    Gear.from = "ID_141.GEAR"
    Fuel.from = "ID_156.FUEL"
    Coolant.from = "ID_360.COOLANT_TEMP"
    Boost.from = "ID_360.BOOST"
    Throttle.from = "ID_140.THROTTLE"
    Reverse.from = "ID_154.REVERSE"
  )",
                     folder);
}

double time_of_line(const std::string& log, int number) {
  std::ifstream lines(log);
  std::string line;
  for (int count = 0; count < number; ++count) std::getline(lines, line);
  return std::stod(line.substr(1));
}

TEST_F(Program, TheExampleDesignShowsTheRealDrivesValues) {
  const auto drive = shared_path("signals/drive");
  if (!drive) GTEST_SKIP();
  const std::vector<std::tuple<int, std::string, std::string>> rows{
      {65431, "signal = 'Vehicle.Speed'\ntext = '{:.0f}'", "130"},
      {44434, "signal = 'Rpm'\ntext = '{:.0f}'", "6030"},
      {43025, "signal = 'Throttle'\ntext = '{:.0f}'", "100"},
      {41153, "signal = 'Gear'\ntext = '{}'", "3"},
      {8826, "signal = 'Reverse'\ntext = '{}'", "1"},
      {82556, "signal = 'Fuel'\ntext = '{:.1f}'", "62.3"},
      {53962, "signal = 'Coolant'\ntext = '{:.0f}'", "95"},
      {42402, "signal = 'Boost'\ntext = '{:.0f}'", "96"}};
  const std::string log = *drive + "/can_sample.log";
  const std::string design = cluster_design() + "[[bind]]\nnode = '#speed'\n";
  for (const auto& [line, keys, expected] : rows) {
    const int frames =
        static_cast<int>(std::ceil((time_of_line(log, line) - time_of_line(log, 1)) * 60)) + 1;
    const Pixmap shown = last_frame({"run", write_app(design + keys + real_drive(*drive))}, frames);
    EXPECT_TRUE(shown == AppRig(fmt::format("{}text = '{}'", design, expected)).picture()) << keys;
  }
}

TEST_F(Program, AThirdPartyDesignSaysWhatToAddUntilItMoves) {
  const auto design = shared_path("designs/figma/rest/cluster.json");
  if (!design) GTEST_SKIP();
  const std::string app = folder.path("app.toml");
  ASSERT_EQ(run_program({"init", *design, "-o", app}).status, 0);
  const Outcome first = run_program({"check", app});
  EXPECT_THAT(first.err,
              AllOf(HasSubstr("to 'hidden'"), HasSubstr("(READY) is unbound"),
                    HasSubstr("\"$Speed\" is unbound"), HasSubstr("\"28,262 MI\" is unbound"),
                    HasSubstr("\"turn left\"] is unbound")));
  std::string toml = replaced(text_of(app), "# hidden = [", "fallback_font = 'Inter'\nhidden = [ ");
  toml += real_drive(*shared_path("signals/drive")) +
          replaced(std::string(kSpeedText), "#speed", "$Speed");
  write_app(toml);
  EXPECT_FALSE(last_frame({"run", app}, 2400) == last_frame({"run", app}, 3000));
  EXPECT_THAT(run_program({"check", app}).err, Not(HasSubstr("$Speed")));
  write_app(toml + "[[bind]]\nnode = 'telltale/brakes/abs'\nvisible = 'Reverse'");
  EXPECT_THAT(run_program({"check", app}).err,
              HasSubstr("node = [\"Top Telltales\", \"telltale/brakes/abs\"]"));
}

}  // namespace
}  // namespace steadylight::test
