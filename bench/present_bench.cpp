#include <benchmark/benchmark.h>

#include "steadylight/present/output.h"
#include "steadylight/present/swap_chain.h"

namespace {

using namespace steadylight;
using namespace steadylight::present;

/// One frame through a chain on the virtual clock. The arguments are the rotation in degrees, and
/// whether the whole picture is damaged.
void present_one_frame(benchmark::State& state) {
  const auto output = open_output({.kind = OutputKind::Virtual, .virtual_clock = true}).value();
  const auto rotation = static_cast<Rotation>(state.range(0));
  const SwapModel model = rotation == Rotation::None ? SwapModel::Flip : SwapModel::Copy;
  SwapChain chain =
      SwapChain::create(output->display(0), {.model = model, .rotation = rotation}).value();
  const PixelRect needle{100, 100, 300, 300};
  for ([[maybe_unused]] const auto iteration : state) {
    const Present request{.buffer = chain.acquire().value().index,
                          .damage = {&needle, state.range(1) != 0 ? 0U : 1U}};
    if (!chain.present(request) || !chain.wait_until_waiting(0))
      return state.SkipWithError("present");
    benchmark::DoNotOptimize(chain.next_report());
  }
}
BENCHMARK(present_one_frame)
    ->Args({0, 0})
    ->Args({90, 0})
    ->Args({90, 1})
    ->Unit(benchmark::kMicrosecond);

}  // namespace
