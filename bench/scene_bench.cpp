#include <benchmark/benchmark.h>

#include "assets/font/font_library.h"
#include "cold_heap.h"
#include "design/document.h"
#include "scene/scene.h"

// One change in designs of 100, 10,000 and 100,000 nodes: the time should not follow the size.
namespace steadylight::scene {
namespace {

using design::Length;
using design::Node;

constexpr int kNodesPerRow = 10;

Node cell(std::string name, bool is_text) {
  Node node{.name = std::move(name)};
  node.style.fills = {{.source = design::Bound<Color>{{1, 1, 1, 1}}}};
  if (is_text) {
    node.text = design::Text{.content = {"label"}, .style = {.family = "Inter"}};
    node.text->wraps = node.text->has_designed_size = false;
  } else {
    node.layout.width = node.layout.height = Length::points(20);
    node.meter = {.kind = design::MeterKind::Rotation, .end = 270};
  }
  return node;
}

/// A column of hugging rows, each of texts and boxes.
Node table(int nodes) {
  Node root{.name = "root"};
  root.layout.direction = design::Direction::Column;
  root.layout.width = Length::points(1920);
  root.style.clips = true;
  for (int index = 0; index < nodes / kNodesPerRow; ++index) {
    Node& row = root.children.emplace_back();
    for (int column = 1; column < kNodesPerRow; ++column) {
      row.children.push_back(cell(fmt::format("{}/{}", index, column), column % 2 == 1));
    }
  }
  return root;
}

Resources resources_with(int nodes) {
  design::Contents contents;
  contents.views.push_back({.name = "root", .decode = [nodes] { return table(nodes); }});
  return {.document = std::make_shared<design::Document>("table", std::move(contents)),
          .fonts = assets::FontLibrary::open({}).value()};
}

template <typename Change>
void time_change(benchmark::State& state, const std::string& name, Change change) {
  Scene scene = Scene::create(resources_with(static_cast<int>(state.range(0))), {"root"}).value();
  const Handle node = scene.select({name});
  displaylist::Patch patch;
  scene.resolve({}, patch);
  if (!scene.take_problems().empty()) state.SkipWithError("the font Inter is missing");
  patch.clear();
  int step = 0;
  for ([[maybe_unused]] auto _ : state) {
    change(scene, node, ++step);
    scene.resolve({}, patch);
    patch.clear();
  }
}

void change_text(benchmark::State& state) {
  time_change(state, "5/5", [](Scene& scene, Handle node, int step) {
    scene.set_text(node, std::to_string(step % 240));
  });
}

void change_meter(benchmark::State& state) {
  time_change(state, "5/4", [](Scene& scene, Handle node, int step) {
    scene.set_meter(node, static_cast<float>(step % 100));
  });
}

void change_visibility(benchmark::State& state) {
  time_change(state, "5/4", [](Scene& scene, Handle node, int step) {
    scene.set_visibility(node, step % 2 == 0 ? Visibility::Shown : Visibility::Gone);
  });
}

void zoom_everything(benchmark::State& state) {
  time_change(state, "root", [](Scene& scene, Handle node, int step) {
    scene.set_transform(node, NodeTransform{.scale_x = 1 + static_cast<float>(step % 100) / 100});
  });
}

void first_picture(benchmark::State& state) {
  const Resources resources = resources_with(static_cast<int>(state.range(0)));
  std::ignore = resources.document->view("root");
  for ([[maybe_unused]] auto _ : state) {
    give_back_free_memory(state);
    displaylist::Patch patch;
    Scene::create(resources, {"root"}).value().resolve({}, patch);
  }
}

BENCHMARK(change_text)->Arg(100)->Arg(10'000)->Arg(100'000);
BENCHMARK(change_meter)->Arg(100)->Arg(10'000);
BENCHMARK(change_visibility)->Arg(100)->Arg(10'000);
BENCHMARK(zoom_everything)->Arg(100)->Arg(10'000);
BENCHMARK(first_picture)->Arg(100)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace steadylight::scene
