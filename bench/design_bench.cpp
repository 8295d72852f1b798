#include <benchmark/benchmark.h>

#include "cold_heap.h"
#include "design/readers.h"

namespace steadylight::design {
namespace {

/// From the text of a REST file with a column of texts to its decoded view.
void read_rest_view(benchmark::State& state) {
  std::string layers;
  for (int row = 0; row < state.range(0); ++row) {
    layers += fmt::format(
        R"({0}{{"id": "2:{1}", "name": "row {1}", "type": "TEXT", "characters": "Row {1}",
        "relativeTransform": [[1, 0, 0], [0, 1, {2}]], "size": {{"x": 200, "y": 20}},
        "fills": [{{"type": "SOLID", "color": {{"r": 1, "g": 1, "b": 1, "a": 1}}}}],
        "style": {{"fontFamily": "Inter", "fontWeight": 400, "fontSize": 16}}}})",
        row == 0 ? "" : ",", row, row * 20);
  }
  const std::string file = fmt::format(
      R"({{"document": {{"name": "list", "type": "FRAME", "layoutMode": "VERTICAL",
      "children": [{}]}}}})",
      layers);
  while (state.KeepRunning()) {
    give_back_free_memory(state);
    const Document document("list.json", read_rest(file).value());
    benchmark::DoNotOptimize(document.view("list").value());
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(read_rest_view)->Arg(1'000)->Arg(10'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace steadylight::design
