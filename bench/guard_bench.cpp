#include <benchmark/benchmark.h>

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/prepare/lamp_rules.h"
#include "app/prepare/safe_screen.h"
#include "guard/monitor/monitor.h"
#include "guard/safe/painter.h"
#include "render/cpu/cpu_renderer.h"
#include "signals/reader.h"

// The telltale monitor and the safe screen, on the example cluster.
namespace steadylight {
namespace {

constexpr std::int64_t kFramesOfTheDrive = 3600;

struct Example {
  app::Definition definition;
  app::AppSpec spec = app::read_app(EXAMPLE_APP).value();
  signals::SignalTable table = app::make_table(spec, signals::Timing::Virtual, {}).value();
  signals::SignalReader reader = signals::SignalReader::open(table, {}).value();

  const signals::Catalogue& catalogue() const { return table.plan().catalogue(); }
  std::string safe_screen() const {
    return guard::write_safe_screen(
        app::prepare_safe_screen(spec, definition, catalogue()).value());
  }
};

/// The monitor's work for each frame of the drive, with its view of the signals. The renderer runs
/// between the measurements, so the caches are as cold as in an app.
void monitor_a_frame(benchmark::State& state) {
  Example example;
  const auto board = guard::LampBoard::create().value();
  const auto engine = app::Engine::load(example.spec, example.definition, example.table).value();
  engine->fit(engine->width(), engine->height());
  engine->report_lamps_to(board);
  render::CpuRenderer renderer({engine->width(), engine->height(), example.spec.design.background});
  Pixmap picture(engine->width(), engine->height());
  auto monitor =
      guard::TelltaleMonitor::create(app::lamp_rules_of(example.spec), example.catalogue(), board,
                                     guard::default_patience(present::Rate().span(1)))
          .value();
  auto view =
      signals::SignalView::open(example.table, signals::Viewer::Monitor, monitor.inputs()).value();
  displaylist::Patch patch;
  std::int64_t refresh = 0;
  Duration total{};
  for ([[maybe_unused]] auto frame : state) {
    const Instant time(present::Rate().span(refresh));
    example.reader.step(time);
    engine->pass(time, time, patch).value();
    renderer.apply(patch);
    renderer.draw(picture.view(), refresh++ == 0 ? 0 : 1);

    const Instant began = monotonic_now();
    monitor.show({.pixels = picture.view(), .time = time});
    const auto changed = view.update(time);
    if (monitor.check(view.values(), changed, time)) state.SkipWithError("a false alarm");
    benchmark::DoNotOptimize(monitor.next_check());
    const Duration taken = monotonic_now() - began;
    state.SetIterationTime(to_seconds(taken));
    total += taken;
  }
  state.counters["percent_of_a_core"] =
      100 * to_seconds(total) / to_seconds(present::Rate().span(refresh));
}
BENCHMARK(monitor_a_frame)
    ->UseManualTime()
    ->Iterations(kFramesOfTheDrive)
    ->Unit(benchmark::kMicrosecond);

/// The renderer's share: a pass of the engine without a board (0) and with one (1).
void resolve_a_frame(benchmark::State& state) {
  Example example;
  const auto engine = app::Engine::load(example.spec, example.definition, example.table).value();
  engine->fit(engine->width(), engine->height());
  if (state.range(0) != 0) engine->report_lamps_to(guard::LampBoard::create().value());
  displaylist::Patch patch;
  std::int64_t refresh = 0;
  for ([[maybe_unused]] auto frame : state) {
    const Instant time(present::Rate().span(refresh++));
    example.reader.step(time);
    engine->pass(time, time, patch).value();
    patch.clear();
  }
}
BENCHMARK(resolve_a_frame)
    ->Arg(0)
    ->Arg(1)
    ->Iterations(kFramesOfTheDrive)
    ->Unit(benchmark::kMicrosecond);

void prepare_the_safe_screen(benchmark::State& state) {
  const Example example;
  for ([[maybe_unused]] auto round : state) {
    state.counters["bytes"] = static_cast<double>(example.safe_screen().size());
  }
}
BENCHMARK(prepare_the_safe_screen)->Unit(benchmark::kMillisecond);

/// From the file's bytes to the first picture, with three digits and every warning.
void bring_up_the_safe_screen(benchmark::State& state) {
  const Example example;
  const std::string bytes = example.safe_screen();
  std::vector<signals::Value> values(example.catalogue().size());
  values[index_of(*example.catalogue().find("Vehicle.Speed"))] = signals::Value::of(120);
  values[index_of(*example.catalogue().find("Settings.Units"))] = {true, 0, "metric"};
  Pixmap picture(1920, 720);
  for ([[maybe_unused]] auto round : state) {
    auto screen = guard::read_safe_screen(bytes, "").value();
    auto painter =
        guard::SafePainter::create(std::move(screen.displays[0]), example.catalogue(), nullptr)
            .value();
    painter.update(values, Instant());
    painter.paint(picture.view());
  }
}
BENCHMARK(bring_up_the_safe_screen)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace steadylight
