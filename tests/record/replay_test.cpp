#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <random>
#include <regex>
#include <thread>

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/record/app_files.h"
#include "app/record/chronicler.h"
#include "app/record/replayer.h"
#include "base/file.h"
#include "base/hash.h"
#include "render/cpu/cpu_renderer.h"
#include "signals/reader.h"
#include "support/expectations.h"
#include "support/program.h"

namespace steadylight::app {
namespace {

using namespace std::chrono_literals;
using test::must;
using testing::HasSubstr;

constexpr std::array kSmallDisplay{320, 120};

/// Draws patches, and keeps a hash of each frame.
struct Film {
  void restart() {
    renderer.emplace(render::CpuSettings{kSmallDisplay[0], kSmallDisplay[1]});
    age = 0;
  }
  void add(Instant shown, displaylist::Patch& patch) {
    renderer->apply(patch);
    renderer->draw(picture.view(), std::exchange(age, 1));
    frames[shown] = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(picture.pixels.data()), picture.pixels.size() * 4});
  }

  std::optional<render::CpuRenderer> renderer;
  Pixmap picture{kSmallDisplay[0], kSmallDisplay[1]};
  int age = 0;
  std::map<Instant, std::size_t> frames;
};

/// The example cluster on its drive, as in real time: with uneven reads, frames of two passes,
/// frames left out, keys, and renderers that are lost.
class RecordedDrive : public testing::Test {
 protected:
  void start_renderer() {
    engine_ = must(Engine::load(app_, definition_, table_));
    engine_->be_witnessed_by(&chronicler_.emplace(journal_, table_.plan().catalogue()));
    must(engine_->carry_on_in(carryover_));
    engine_->report_lamps_to(board_);
    engine_->fit(kSmallDisplay[0], kSmallDisplay[1]);
    live_.restart();
  }

  void drive(Duration time) {
    for (const Instant end = shown_ + time; shown_ < end;) {
      shown_ += present::Rate().span(random_() % 8 == 0 ? 2 : 1);
      if (random_() % 90 == 0) engine_->post(KeyPressed{random_() % 2 == 0 ? "down" : "enter"});
      for (auto passes = 1 + random_() % 2; passes > 0; --passes) {
        const Instant read =
            shown_ - static_cast<int>(passes) * 5ms + Duration(random_() % 4'000'000);
        reader_.step(read);
        must(engine_->pass(read, shown_, patch_));
      }
      live_.add(shown_, patch_);
    }
  }

  /// Replays what a fault now would save, and gives the record.
  FaultRecord expect_same_frames() {
    RecordHeader header{.program_version = std::string(program_version()),
                        .files = AppFiles(app_).hashes()};
    for (const auto& signal : table_.plan().catalogue().all())
      header.signal_names.push_back(signal.name);
    const std::string bytes =
        write_fault_record(header, journal_.copy(journal_.end(), shown_ - 10s));
    FaultRecord record = must(read_fault_record(bytes));
    Film replayed;
    must(replay_frames(record, app_, definition_, [&](const ReplayedFrame& frame) -> Result<bool> {
      if (frame.begins) replayed.restart();
      replayed.add(frame.shown, frame.patch);
      return true;
    }));
    const Instant first = replayed.frames.begin()->first;
    EXPECT_LE(first, std::max(shown_ - 10s, live_.frames.begin()->first));
    EXPECT_GT(first, shown_ - 20s);
    int wrong = 0;
    for (auto frame = live_.frames.find(first); frame != live_.frames.end(); ++frame)
      wrong += replayed.frames[frame->first] != frame->second;
    EXPECT_EQ(wrong, 0) << "up to " << to_seconds(shown_.time_since_epoch()) << " s";
    return record;
  }

  const AppSpec app_ = must(read_app(test::source_path("examples/cluster/app.toml")));
  const Definition definition_{};
  const signals::SignalTable table_ = must(make_table(app_, signals::Timing::Virtual, {}));
  signals::SignalReader reader_ = must(signals::SignalReader::open(table_, {}));
  const Journal journal_ = must(Journal::create());
  const guard::Carryover carryover_ = must(guard::Carryover::create());
  const guard::LampBoard board_ = must(guard::LampBoard::create());
  std::optional<Chronicler> chronicler_;
  std::unique_ptr<Engine> engine_;
  displaylist::Patch patch_;
  Film live_;
  Instant shown_;
  std::mt19937 random_{1};
};

TEST_F(RecordedDrive, EveryFrameReplaysToTheSamePixels) {
  start_renderer();
  for (int fault = 0; fault < 10; ++fault) {
    drive(7s);
    expect_same_frames();
  }
  EXPECT_GT(journal_.end(), journal_.size()) << "the ring never wrapped";
}

TEST_F(RecordedDrive, AReplayFollowsRestarts) {
  for (int renderer = 0; renderer < 8; ++renderer) {
    start_renderer();
    drive(3s);
    shown_ += 400ms;
  }
  shown_ -= 400ms;
  EXPECT_GE(expect_same_frames().stints.size(), 3);
}

template <typename Condition>
bool comes_true(const Condition& holds) {
  const Instant deadline = monotonic_now() + 60s;
  while (!holds() && monotonic_now() < deadline) std::this_thread::sleep_for(20ms);
  return holds();
}

TEST(Replay, ARealKillIsRecordedAndShownAgain) {
  const test::ScratchFolder folder;
  const std::string design =
      must(read_file(test::source_path("examples/speedometer/design.json"), 1 << 20));
  folder.write("design.json", design);
  const std::string app = folder.write("app.toml", R"(
    [design]
    file = "design.json"
    root = "#gauge"
    fonts = "/usr/share/fonts/opentype/inter"
    [signals."Vehicle.Speed"]
    timeout_ms = "never"
    [[bind]]
    node = "#speed"
    signal = "Vehicle.Speed"
    text = "{:.0f}")");
  const std::string socket = folder.path("socket");
  const auto status_json = [&] {
    return test::run_program({"status", "--json", "--socket", socket}).out;
  };
  const auto status = [&](const std::string& pattern) {
    const std::string json = status_json();
    std::smatch match;
    return std::regex_search(json, match, std::regex(pattern + R"(": (\d+))")) ? std::stoi(match[1])
                                                                               : 0;
  };
  test::Process run({test::program_path(), "run", app, "--output", "virtual", "--renderer", "cpu",
                     "--socket", socket, "--state", folder.path("state"), "--screenshot",
                     folder.path("live.png")});
  ASSERT_TRUE(comes_true([&] { return status("\"frames") > 0; })) << run.errors();
  const int frames = status("\"frames");
  ASSERT_EQ(test::run_program({"signal", "set", "Vehicle.Speed", "87", "--socket", socket}).status,
            0);
  ASSERT_TRUE(comes_true([&] { return status("\"frames") > frames; }));
  const int renderer = status(R"("role": "renderer", "pid)");
  ASSERT_GT(renderer, 0);
  kill(renderer, SIGKILL);
  ASSERT_TRUE(comes_true([&] { return status("\"frames") > frames + 1; }));
  ASSERT_TRUE(comes_true([&] { return status_json().find(R"("shown")") == std::string::npos; }));
  kill(run.pid(), SIGTERM);
  const test::Outcome ended = run.wait();
  ASSERT_EQ(ended.status, 0) << ended.err;

  // On a loaded machine, a late frame may have been recorded first.
  std::string record;
  for (const auto& file : std::filesystem::directory_iterator(folder.path("state/faults")))
    if (must(read_file(file.path(), kMaxRecordBytes)).find("signal 9") != std::string::npos)
      record = file.path();
  EXPECT_THAT(ended.err, HasSubstr("recorded in " + record));
  const std::vector<std::string> replay{
      "run", app, "--fast", "--replay", record, "--screenshot", folder.path("again.png")};
  const test::Outcome replayed = test::run_program(replay);
  ASSERT_EQ(replayed.status, 0) << replayed.err;
  EXPECT_THAT(replayed.out, HasSubstr(R"("signals": {"Vehicle.Speed": 87})"));
  EXPECT_THAT(replayed.out, HasSubstr(fmt::format(R"("version": "{}")", program_version())));
  EXPECT_THAT(replayed.out, HasSubstr(fmt::format("{:016x}", stable_hash(design))));
  EXPECT_TRUE(must(read_file(folder.path("again.png"), 1 << 24)) ==
              must(read_file(folder.path("live.png"), 1 << 24)));

  folder.write("design.json", design + "\n");
  const test::Outcome refused = test::run_program(replay);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("design.json differs"));
}

}  // namespace
}  // namespace steadylight::app
