// Long drives must leave memory and descriptors flat. SOAK_HOURS=24 runs them whole.

#include <gtest/gtest.h>
#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <thread>

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/record/chronicler.h"
#include "base/file.h"
#include "render/cpu/cpu_renderer.h"
#include "signals/reader.h"
#include "signals/table/shared_table.h"
#include "support/expectations.h"
#include "support/program.h"

namespace steadylight::app {
namespace {

using namespace std::chrono_literals;
using test::must;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kMemoryIsMeasurable = false;  // They hold freed memory back.
#else
constexpr bool kMemoryIsMeasurable = true;
#endif

/// Here a 32-bit count of nanoseconds, microseconds, milliseconds or 60 Hz refreshes wraps, and so
/// does a signed one of seconds.
constexpr Instant kWrap{std::chrono::seconds(std::int64_t{1} << 31)};

double soak_hours() {
  const char* wanted = std::getenv("SOAK_HOURS");
  return wanted ? std::stod(wanted) : 0.25;
}

/// A loop of 64 s with a dropout. Its time passes 2^31 s, and its alive counter wraps throughout.
std::string drive_log() {
  std::string log;
  for (int frame = 0; frame < 3200; ++frame) {
    if (frame >= 2400 && frame < 2496) continue;
    const int speed = 10 * std::min(frame, 3200 - frame);
    log += fmt::format("({}.{:06}) can0 100#{:02X}{:02X}{:02X}\n", 2'147'483'628L + frame / 50,
                       frame % 50 * 20'000, speed & 0xff, speed >> 8, (frame + 14) % 16);
  }
  return log;
}

/// The speedometer on a small display, with a trip counter whose text never repeats.
std::string write_soak_app(const test::ScratchFolder& folder) {
  folder.write("drive.log", drive_log());
  folder.write("car.dbc", R"(BO_ 256 Motion: 3 Brake
 SG_ Speed : 0|16@1+ (0.01,0) [0|655] "km/h" Cluster
 SG_ Counter : 16|4@1+ (1,0) [0|15] "" Cluster
)");
  return folder.write("app.toml",
                      fmt::format(R"(
    design = {{ file = '{}', root = "#gauge", fonts = "/usr/share/fonts/opentype/inter" }})",
                                  test::source_path("examples/speedometer/design.json")) +
                          R"(
    source = [{ replay = "drive.log", dbc = "car.dbc", loop = true }]
    signals."Vehicle.Speed" = { from = "Motion.Speed", alive_counter = "Counter", timeout_ms = 300 }
    values.Trip = { unit = "km", integrate = "Vehicle.Speed", stored = true }
    on = [{ when = "Vehicle.Speed > 120", chime = "too fast" }]
    [[bind]]
    node = "#needle"
    signal = "Vehicle.Speed"
    meter = { min = 0, max = 160, rotation = { start = -120, end = 120, pivot = [200, 200] } }
    [[bind]]
    node = "#speed"
    signal = "Vehicle.Speed"
    text = "{:.0f}"
    role = "speed"
    [[bind]]
    node = "#peak"
    signal = "Trip"
    text = "{:.2f}"
    [[bind]]
    node = "telltale/too-fast"
    visible = "Vehicle.Speed > 120"
    telltale = "warning"
    blink_ms = 500)");
}

struct Footprint {
  std::int64_t descriptors = 0;
  std::int64_t kib = 0;
};

/// Of a process and its descendants: what they hold that no file backs. Zero if it has ended.
Footprint footprint_of(pid_t pid) {
  const std::string folder = fmt::format("/proc/{}/", pid);
  const std::string status = read_file(folder + "status", 1 << 16).value_or("");
  Footprint sum;
  for (const std::string_view key : {"RssAnon:", "RssShmem:"})
    if (const auto at = status.find(key); at != std::string::npos)
      sum.kib += std::stol(status.substr(at + key.size()));
  std::error_code gone;
  for (std::filesystem::directory_iterator fd(folder + "fd", gone), end; !gone && fd != end;
       fd.increment(gone))
    ++sum.descriptors;
  std::istringstream children(
      read_file(fmt::format("{}task/{}/children", folder, pid), 1 << 16).value_or(""));
  for (pid_t child = 0; children >> child;) {
    const Footprint more = footprint_of(child);
    sum = {sum.descriptors + more.descriptors, sum.kib + more.kib};
  }
  return sum;
}

/// Compares the medians of the second quarter and the last. Caches fill in the first.
void expect_flat(const std::vector<Footprint>& samples, std::int64_t slack_kib) {
  ASSERT_GE(samples.size(), 8);
  const auto median = [&](std::size_t quarter, std::int64_t Footprint::* member) {
    std::vector<std::int64_t> values;
    for (std::size_t at = quarter * samples.size() / 4; at < (quarter + 1) * samples.size() / 4;
         ++at)
      values.push_back(samples[at].*member);
    std::ranges::sort(values);
    return values[values.size() / 2];
  };
  const Footprint early{median(1, &Footprint::descriptors), median(1, &Footprint::kib)};
  const Footprint late{median(3, &Footprint::descriptors), median(3, &Footprint::kib)};
  fmt::print("{} hours: descriptors {} -> {}, memory {} -> {} KiB\n", soak_hours(),
             early.descriptors, late.descriptors, early.kib, late.kib);
  EXPECT_EQ(late.descriptors, early.descriptors);
  if (kMemoryIsMeasurable) {
    EXPECT_LE(late.kib, early.kib + slack_kib);
  }
}

// The table offers no way to start its sequence counters elsewhere. An explicit instantiation may
// name a private member.
void start_sequences_at(signals::SharedTable& table, std::uint64_t version);
template <auto slots>
struct SequenceSetter {
  friend void start_sequences_at(signals::SharedTable& table, std::uint64_t version) {
    // The lowest bit says which copy of the value is in use.
    std::ranges::for_each(table.*slots,
                          [&](auto& slot) { slot.version = version + slot.version % 2; });
  }
};
template struct SequenceSetter<&signals::SharedTable::slots_>;

/// From CAN frames to pixels and the journal, at 60 Hz in this process, from any time.
class Pipeline {
 public:
  Pipeline(const AppSpec& app, Instant start, std::uint64_t sequence)
      : clock_{present::Rate().ticks(start.time_since_epoch()), start},
        refresh_(clock_.refresh),
        table_(must(make_table(app, signals::Timing::Virtual, {}))),
        reader_(must(signals::SignalReader::open(table_, {.start = start}))),
        chronicler_(must(Journal::create()), table_.plan().catalogue()),
        engine_(must(Engine::load(app, definition_, table_))) {
    start_sequences_at(table_.shared(), sequence);
    engine_->be_witnessed_by(&chronicler_);
    engine_->fit(picture_.width, picture_.height);
  }

  const Pixmap& next_frame() {
    const Instant now = clock_.time_of(refresh_);
    reader_.step(now);
    if (!engine_->pass(now, now, patch_)) throw std::runtime_error("a pass failed");
    engine_->take_effects();
    renderer_.apply(patch_);
    renderer_.draw(picture_.view(), refresh_++ == clock_.refresh ? 0 : 1);
    return picture_;
  }

 private:
  present::RefreshClock clock_;
  std::int64_t refresh_;
  Definition definition_;
  signals::SignalTable table_;
  signals::SignalReader reader_;
  Chronicler chronicler_;
  std::unique_ptr<Engine> engine_;
  displaylist::Patch patch_;
  Pixmap picture_{64, 64};
  render::CpuRenderer renderer_{{picture_.width, picture_.height}};
};

TEST(Soak, WrappingClocksAndCountersChangeNoPixel) {
  const test::ScratchFolder folder;
  const AppSpec app = must(read_app(write_soak_app(folder)));
  Pipeline plain(app, Instant(), 0);
  Pipeline near_32_bits(app, kWrap - 30s, UINT32_MAX - 999);
  Pipeline near_64_bits(app, kWrap - 50s, UINT64_MAX - 999);
  Pixmap last;
  int changes = 0;
  for (int frame = 0; frame < 70 * 60; ++frame) {
    const Pixmap& expected = plain.next_frame();
    ASSERT_TRUE(near_32_bits.next_frame() == expected) << frame;
    ASSERT_TRUE(near_64_bits.next_frame() == expected) << frame;
    changes += std::exchange(last, expected) != expected;
  }
  EXPECT_GT(changes, 2000) << "the drive must move the needle";
}

TEST(Soak, ADriveFromJustBeforeTheWrapsLeavesTheHeapFlat) {
  const test::ScratchFolder folder;
  const AppSpec app = must(read_app(write_soak_app(folder)));
  Pipeline pipeline(app, kWrap - 30s, UINT32_MAX - 999);
  std::vector<Footprint> samples(40);
  for (Footprint& sample : samples) {
    for (auto frames = static_cast<int>(soak_hours() * 3600 * 60 / 40); frames > 0; --frames)
      pipeline.next_frame();
    const auto heap = mallinfo2();
    sample = {footprint_of(getpid()).descriptors,
              static_cast<std::int64_t>(heap.uordblks + heap.hblkhd) / 1024};
  }
  expect_flat(samples, 32);
  const Pixmap before = pipeline.next_frame();
  for (int frame = 0; frame < 300; ++frame) pipeline.next_frame();
  EXPECT_FALSE(pipeline.next_frame() == before) << "the picture has frozen";
}

TEST(Soak, AllProcessesOfTheProgramStayFlat) {
  const test::ScratchFolder folder;
  test::Process run({test::program_path(), "run", write_soak_app(folder), "--fast", "--mode",
                     "64x64@20", "--state", folder.path("state"), "--seconds",
                     std::to_string(soak_hours() * 3600)});
  const Duration pause = std::max<Duration>(from_seconds(soak_hours() / 50), 10ms);
  std::vector<Footprint> samples;
  do {
    std::this_thread::sleep_for(pause);
  } while (samples.emplace_back(footprint_of(run.pid())).kib > 0);
  const test::Outcome ended = run.wait();
  EXPECT_EQ(ended.status, 0) << ended.err;
  EXPECT_FALSE(std::filesystem::exists(folder.path("state/faults"))) << ended.err;
  EXPECT_EQ(ended.err.find("drive.log"), std::string::npos) << ended.err;
  expect_flat(samples, 128);
}

TEST(Soak, TheProgramRunsThroughAWrapOfTheRealClock) {
  const auto from_near_the_wrap = [](std::vector<std::string> command) {
    const auto offset = std::chrono::floor<std::chrono::seconds>(kWrap - 1s - monotonic_now());
    command.insert(command.begin(), {"unshare", "--time", "--fork", "--kill-child", "--monotonic",
                                     std::to_string(offset.count())});
    return test::Process(std::move(command)).wait();
  };
  if (from_near_the_wrap({"true"}).status != 0) GTEST_SKIP() << "needs a time namespace";
  const test::ScratchFolder folder;
  const test::Outcome ended =
      from_near_the_wrap({test::program_path(), "run", write_soak_app(folder), "--output",
                          "virtual", "--renderer", "cpu", "--mode", "64x64@60", "--seconds", "4",
                          "--socket", folder.path("socket"), "--state", folder.path("state")});
  ASSERT_EQ(ended.status, 0) << ended.err;
  // The wrap comes within 2 s. The trip counter grows only while the speed is live and passes run.
  const std::string stored = must(read_file(folder.path("state/values.toml"), 1 << 16));
  const double trip_km = std::stod(stored.substr(stored.rfind('=') + 1));
  constexpr double kKmAfterTwoSeconds = 10.0 / 3600;
  EXPECT_GT(trip_km, kKmAfterTwoSeconds);
}

}  // namespace
}  // namespace steadylight::app
