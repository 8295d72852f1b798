#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/spec/binding_spec.h"
#include "guard/display/panels.h"
#include "steadylight/present/swap_chain.h"

namespace steadylight::app {

struct AppSpec;

/// The `[display]` table, or one of several `[[display]]`. docs/displays.md describes each key.
struct DisplaySpec {
  std::string origin;
  present::DisplaySettings settings;
  present::Rotation rotation = present::Rotation::None;
  std::optional<float> scale;
  guard::PanelRule panel;

  // Only in the first.
  std::string device;
  std::optional<int> device_fd;
  std::optional<int> priority;

  // Only in the others.
  std::string root;
  std::vector<NodeName> static_nodes;
  std::vector<NodeName> hidden_nodes;
  std::vector<BindingSpec> bindings;
};

/// There is at least one.
std::vector<DisplaySpec> read_displays(TomlSection& file);

std::vector<guard::PanelRule> panel_rules_of(const AppSpec& app);

/// The app as the renderer of one display runs it. Only the first has its logic.
AppSpec app_on_display(AppSpec app, std::size_t display);

}  // namespace steadylight::app
