// Damage and drawing alone, into one buffer, on the scene in scene/.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "render/cpu/cpu_renderer.h"
#include "render/renderer.h"
#include "scene_patches.h"
#include "steadylight/base/clock.h"

namespace steadylight {
namespace {

/// The argument picks from instruction_sets().
void draw_scene(benchmark::State& state, bool zooms) {
  std::vector<displaylist::Patch> patches = record_patches(zooms);
  const InstructionSet set = instruction_sets()[state.range(0)];
  render::CpuRenderer renderer({.width = 1920, .height = 720, .instruction_set = set});
  // Aligned as a swap chain's buffers are.
  struct alignas(64) Row {
    std::array<std::byte, 1920 * sizeof(std::uint32_t)> bytes;
  };
  std::vector<Row> rows(720);
  const PixelView picture{rows[0].bytes.data(), 1920, 720, sizeof(Row)};
  auto next = patches.begin();
  renderer.apply(*next++);
  renderer.draw(picture, 0);
  std::int64_t damaged = 0;
  std::vector<double> micros;
  while (state.KeepRunning()) {
    const Instant start = monotonic_now();
    renderer.apply(*next++);
    renderer.draw(picture, 1);
    micros.push_back(std::chrono::duration<double, std::micro>(monotonic_now() - start).count());
    damaged += renderer.damaged_pixels();
  }
  std::ranges::sort(micros);
  state.counters["median_us"] = micros[micros.size() / 2];
  state.counters["p99_us"] = micros[micros.size() * 99 / 100];
  state.SetLabel(std::string(name_of(set)));
  state.counters["pixels"] = {static_cast<double>(damaged), benchmark::Counter::kAvgIterations};
}

/// The CPU time is that of this thread. A software driver does most of its work on others.
void draw_scene_with_gles(benchmark::State& state, bool zooms) {
  std::vector<displaylist::Patch> patches = record_patches(zooms);
  auto renderer = render::Renderer::create({render::RendererKind::Gles, 1920, 720, {0, 0, 0, 1}});
  if (!renderer) return state.SkipWithError(renderer.error().message.c_str());
  Pixmap picture(1920, 720);
  auto next = patches.begin();
  renderer->apply(*next++);
  renderer->draw(picture.view(), 0);
  const render::GpuCounts before = renderer->gpu_counts().value();
  while (state.KeepRunning()) {
    renderer->apply(*next++);
    renderer->draw(picture.view(), 1);
  }
  const render::GpuCounts after = renderer->gpu_counts().value();
  const auto each_frame = [](std::int64_t total) {
    return benchmark::Counter(static_cast<double>(total), benchmark::Counter::kAvgIterations);
  };
  state.counters["draw_calls"] = each_frame(after.draw_calls - before.draw_calls);
  state.counters["uploaded_bytes"] = each_frame(after.uploaded_bytes - before.uploaded_bytes);
}

void over_the_drive(benchmark::internal::Benchmark* benchmark) {
  benchmark->DenseRange(0, static_cast<int>(instruction_sets().size()) - 1);
  benchmark->Iterations(599)->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(draw_scene, drive, false)->Apply(over_the_drive);
BENCHMARK_CAPTURE(draw_scene, full, true)->Apply(over_the_drive);
BENCHMARK_CAPTURE(draw_scene_with_gles, drive, false)
    ->Iterations(599)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace steadylight
