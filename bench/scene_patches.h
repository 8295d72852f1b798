#pragma once

#include <fstream>
#include <map>

#include "scene/scene.h"

// The scene in SCENE_DIR, as changes of a display list.
namespace steadylight {

using Signals = std::map<std::string, float>;

inline std::vector<Signals> read_drive() {
  std::ifstream file(SCENE_DIR "/drive.csv");
  std::vector<Signals> frames(1);
  std::string time;
  std::string name;
  std::getline(file, name);
  for (float value = 0;
       std::getline(file, time, ',') && std::getline(file, name, ',') && file >> value;) {
    if (frames.back().contains(name)) frames.emplace_back();
    frames.back()[name] = value;
  }
  return frames;
}

/// What drive.toml or full.toml makes the scene do, frame by frame.
inline std::vector<displaylist::Patch> record_patches(bool zooms) {
  const auto resources = scene::Resources::open(
      {SCENE_DIR "/design.json", {"/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF"}});
  scene::Scene cluster = scene::Scene::create(resources.value(), {.root = "cluster"}).value();
  const auto node = [&](const char* name) { return cluster.select({name}); };
  std::vector<displaylist::Patch> patches;
  for (Signals& now : read_drive()) {
    for (const char* name : {"#speed-sweep", "#speed-rotate"})
      cluster.set_meter(node(name), now["speed"] / 2.4F);
    for (const char* name : {"#rpm-sweep", "#rpm-rotate"})
      cluster.set_meter(node(name), now["rpm"] / 80);
    cluster.set_meter(node("#fuel-width"), now["fuel"] * 100);
    cluster.set_meter(node("#coolant-width"), now["coolant"] * 100);
    cluster.set_text(node("#speed-text"), fmt::format("{:.0f}", now["speed"]));
    cluster.set_text(node("#speed-gear"), fmt::format("D{:.0f}", now["speed"] / 40 + 1));
    cluster.set_text(node("#odometer-text"), fmt::format("{:.1f} km", now["odometer"]));
    cluster.set_visibility(node("#indicator-blink"), now["indicator"] > 0
                                                         ? scene::Visibility::Shown
                                                         : scene::Visibility::Dark);
    if (zooms) cluster.set_transform(node("scene"), scene::NodeTransform{now["zoom"], now["zoom"]});
    cluster.resolve({}, patches.emplace_back());
  }
  return patches;
}

}  // namespace steadylight
