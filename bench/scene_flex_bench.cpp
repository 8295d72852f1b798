#include <benchmark/benchmark.h>

#include <vector>

#include "scene/flex/tree.h"

namespace steadylight::scene::flex {
namespace {

/// A root of a fixed size with groups of texts. The text that changes lies in the middle.
class TextPage {
 public:
  TextPage(std::int64_t nodes, bool absolute, int texts_per_row)
      : tree_([this](std::uint32_t owner,
                     float) { return Content{{owner == 1 ? width_ : 40, 20}, 16}; },
              Rounding::WholeUnits),
        root_(tree_.create({.direction = Direction::Column,
                            .align_items = Align::Centre,
                            .width = Length::points(1920),
                            .height = Length::points(720)})) {
    const std::int64_t count = nodes / (texts_per_row + 1);
    std::vector<NodeId> rows;
    for (std::int64_t row = 0; row < count; ++row) {
      rows.push_back(texts_per_row == 0 ? text(absolute, row == count / 2)
                                        : tree_.create({.absolute = absolute}));
      std::vector<NodeId> texts(texts_per_row);
      for (NodeId& added : texts) added = text(false, row == count / 2 && &added == texts.data());
      tree_.set_children(rows.back(), texts);
    }
    tree_.set_children(root_, rows);
    tree_.lay_out(root_);
  }

  std::size_t change_text() {
    width_ = 90 - width_;
    tree_.content_changed(changing_);
    return tree_.lay_out(root_).size();
  }

 private:
  NodeId text(bool absolute, bool changes) {
    const NodeId node = tree_.create({.absolute = absolute}, changes ? 1 : 0);
    tree_.content_changed(node);
    if (changes) changing_ = node;
    return node;
  }

  float width_ = 40;
  Tree tree_;
  NodeId root_;
  NodeId changing_{};
};

void change_one_text(benchmark::State& state, bool absolute, int texts_per_row) {
  TextPage page(state.range(0), absolute, texts_per_row);
  while (state.KeepRunning()) benchmark::DoNotOptimize(page.change_text());
}
BENCHMARK_CAPTURE(change_one_text, absolute_siblings, true, 0)->Arg(100)->Arg(10'000);
BENCHMARK_CAPTURE(change_one_text, one_column, false, 0)->Arg(100)->Arg(10'000);
BENCHMARK_CAPTURE(change_one_text, column_of_rows, false, 4)->Arg(100)->Arg(10'000);

void build_and_lay_out(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(TextPage(state.range(0), false, 4));
}
BENCHMARK(build_and_lay_out)->Arg(1000)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace steadylight::scene::flex
