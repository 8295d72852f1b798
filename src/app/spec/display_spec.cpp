#include "app/spec/display_spec.h"

#include "app/spec/app_spec.h"
#include "guard/link.h"

namespace steadylight::app {
namespace {

template <typename Number>
std::optional<Number> read_between(TomlSection& section, std::string_view key, Number least,
                                   Number most) {
  const auto found = section.find(key);
  if (!found) return {};
  Number number = least;
  read_toml(*found, number);
  if (number >= least && number <= most) return number;
  section.problems().add(found->value.origin, "'{}' must be from {} to {}", key, least, most);
  return {};
}

void read_picture_keys(TomlSection& section, DisplaySpec& display) {
  section.read("connector", display.settings.connector);
  section.read("mode", display.settings.mode);
  if (const auto checked = present::check_mode(display.settings); !checked) {
    section.problems().add(display.origin, "{}", checked.error().message);
  }
  display.settings.layout = section.read_word<PixelLayout>("format", {"xrgb8888", "rgb565"})
                                .value_or(PixelLayout::Argb8888);
  int degrees = 0;
  section.read("rotation", degrees);
  display.rotation = section.problems()
                         .take(display.origin, present::rotation_of(degrees))
                         .value_or(present::Rotation::None);
  display.scale = read_between(section, "scale", 0.1F, 16.0F);
}

void read_panel_keys(TomlSection& section, guard::PanelRule& panel) {
  panel.origin = section.origin();
  section.read("ignition", panel.ignition);
  section.read("backlight", panel.backlight);
  section.read("backlight_device", panel.backlight_device);
  if (panel.backlight_device.find('/') != std::string::npos) {
    panel.backlight_device = section.find("backlight_device")->path();
  }
  panel.backlight_floor =
      read_between(section, "backlight_floor", 0.0, 100.0).value_or(panel.backlight_floor);
}

DisplaySpec read_display(const TomlInput& input, bool is_first) {
  DisplaySpec display{.origin = input.value.origin};
  if (!input.expect(TomlValue::Kind::Table)) return display;
  TomlSection section(input);
  read_picture_keys(section, display);
  read_panel_keys(section, display.panel);
  if (is_first) {
    section.read("device", display.device);
    display.device_fd = read_between(section, "fd", 0, 1 << 20);
    display.priority = read_between(section, "priority", 0, 99);
  } else {
    section.require("root", display.root);
    section.read("static", display.static_nodes);
    section.read("hidden", display.hidden_nodes);
    section.read("bind", display.bindings);
  }
  return display;
}

}  // namespace

std::vector<DisplaySpec> read_displays(TomlSection& file) {
  const auto found = file.find("display");
  if (!found) return std::vector<DisplaySpec>(1);
  if (found->value.kind != TomlValue::Kind::List) return {read_display(*found, true)};
  std::vector<DisplaySpec> displays;
  for (const TomlValue& item : found->value.items) {
    displays.push_back(read_display(found->at(item), displays.empty()));
  }
  if (displays.empty() || displays.size() > guard::kMaxDisplays) {
    file.problems().add(found->value.origin, "an app has 1 to {} displays", guard::kMaxDisplays);
  }
  return displays;
}

std::vector<guard::PanelRule> panel_rules_of(const AppSpec& app) {
  std::vector<guard::PanelRule> rules;
  rules.reserve(app.displays.size());
  for (const DisplaySpec& display : app.displays) rules.push_back(display.panel);
  return rules;
}

AppSpec app_on_display(AppSpec app, std::size_t display) {
  app.display = display;
  if (display == 0) return app;
  const DisplaySpec& own = app.displays[display];
  app.design.origin = own.origin;
  app.design.root = own.root;
  app.design.size.reset();
  app.design.static_nodes = own.static_nodes;
  app.design.hidden_nodes = own.hidden_nodes;
  app.bindings = own.bindings;
  app.values.clear();
  app.rules.clear();
  app.alerts.clear();
  app.surfaces.clear();
  app.chimes = {};
  app.key_devices.clear();
  return app;
}

}  // namespace steadylight::app
