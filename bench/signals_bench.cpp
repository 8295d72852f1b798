#include <benchmark/benchmark.h>
#include <sys/mman.h>

#include <random>

#include "base/check.h"
#include "base/file.h"
#include "signals/can/decoder.h"
#include "signals/reader.h"
#include "signals/table/view.h"
#include "steadylight/signals/expression.h"

namespace steadylight::signals {
namespace {

constexpr int kMessages = 32;
constexpr int kSignalsEach = 4;
constexpr int kLogLines = 100'000;

/// A file in memory, for the rest of the run.
std::string memory_file(std::string_view content) {
  std::string path = fmt::format("/proc/self/fd/{}", memfd_create("bench", MFD_CLOEXEC));
  SL_CHECK(write_file(path, content).has_value());
  return path;
}

/// A looped second of 100,000 random frames. The app uses every signal of every one.
SignalsConfig busy_bus() {
  SignalsConfig config;
  std::string dbc;
  for (int message = 0; message < kMessages; ++message) {
    dbc += fmt::format("BO_ {0} M{0}: 8 X\n", message);
    for (int i = 0; i < kSignalsEach; ++i) {
      dbc += fmt::format(" SG_ S{} : {}|13@{}+ (0.1,-4) [0|0] \"km/h\" X\n", i, 16 * i + 3, i % 2);
      const std::string name = fmt::format("M{}.S{}", message, i);
      config.signals.push_back({.name = name, .from = name});
    }
  }
  std::mt19937_64 random(1);
  std::string log;
  for (int i = 0; i < kLogLines; ++i)
    log +=
        fmt::format("(1631416514.{:05}0) can0 {:03X}#{:016X}\n", i, random() % kMessages, random());
  config.sources = {{.replay = memory_file(log), .dbc = memory_file(dbc), .loop = true}};
  return config;
}

SignalTable busy_table() {
  static const SignalPlan plan = SignalPlan::load(busy_bus()).value();
  return SignalTable::create(plan, Timing::Virtual).value();
}

void decode_frames(benchmark::State& state) {
  Feed feed(busy_table());
  FrameDecoder decoder(feed.table().plan().wiring().sources[0].routes, feed);
  Frame frame{.size = 8};
  Instant now;
  for ([[maybe_unused]] auto step : state) {
    for (frame.id = 0; frame.id < kMessages; ++frame.id) {
      ++frame.data[frame.id % 8];
      decoder.decode(frame, now += std::chrono::microseconds(10));
    }
    feed.flush(now);
  }
  state.SetItemsProcessed(state.iterations() * kMessages);
}
BENCHMARK(decode_frames);

/// From the log's text to a view, in steps of 10 ms.
void replay_frames(benchmark::State& state) {
  const SignalTable table = busy_table();
  SignalReader reader = SignalReader::open(table, {}).value();
  SignalView view =
      SignalView::open(table, Viewer::Renderer, table.plan().catalogue().ids()).value();
  Instant now;
  for ([[maybe_unused]] auto step : state) {
    reader.step(now += std::chrono::milliseconds(10));
    benchmark::DoNotOptimize(view.update(now));
  }
  state.SetItemsProcessed(state.iterations() * kLogLines / 100);
}
BENCHMARK(replay_frames);

void evaluate_rule(benchmark::State& state) {
  const Expression rule = Expression::compile("hysteresis(M0.S0, 10, 12) and M1.S1 * 2 > 5",
                                              busy_table().plan().catalogue())
                              .value();
  ExpressionState memory = rule.new_state();
  const std::vector<Value> values(kMessages * kSignalsEach, Value::of(7));
  for ([[maybe_unused]] auto step : state)
    benchmark::DoNotOptimize(rule.evaluate(values, {}, memory));
}
BENCHMARK(evaluate_rule);

}  // namespace
}  // namespace steadylight::signals
