#include "app/spec/app_spec.h"

#include <algorithm>

#include "app/spec/signals_spec.h"
#include "base/file.h"

namespace steadylight::app {
namespace {

constexpr std::size_t kMostKeyDevices = 16;

void read_initial_value(const TomlInput& input, ValueSpec& value) {
  if (!value.options.empty()) {
    const auto found = std::ranges::find(value.options, input.value.text);
    if (found == value.options.end()) {
      return input.problems.add(input.value.origin, "'{}' is not one of the options",
                                input.value.text);
    }
    value.initial = static_cast<double>(found - value.options.begin());
  } else if (input.value.kind == TomlValue::Kind::Text) {
    value.initial_text = input.value.text;
  } else if (input.value.kind == TomlValue::Kind::Boolean) {
    value = {
        .origin = value.origin, .initial = input.value.number, .least = 0, .most = 1, .wrap = true};
  } else {
    read_toml(input, value.initial);
  }
}

signals::SignalConfig signal_of(const std::string& name, const ValueSpec& value) {
  signals::SignalConfig signal{.place = value.origin, .name = name, .unit = value.unit};
  signal.type = value.initial_text ? signals::ValueType::Text : signals::ValueType::Number;
  signal.set_by_app = true;
  for (const std::string& option : value.options) {
    signal.labels.push_back({static_cast<double>(signal.labels.size()), option});
  }
  return signal;
}

/// Reads the table `key`, if the file has it, with `read_keys(TomlSection&)`.
template <typename ReadKeys>
void read_table(TomlSection& file, std::string_view key, const ReadKeys& read_keys) {
  const auto found = file.find(key);
  if (!found || !found->expect(TomlValue::Kind::Table)) return;
  TomlSection section(*found);
  read_keys(section);
}

}  // namespace

void describe(TomlSection& section, DesignSpec& design) {
  design.origin = section.origin();
  if (!section.read_path("file", design.paths.design)) section.report_missing("file");
  section.require("root", design.root);
  section.read_paths("fonts", design.paths.font_folders);
  section.read("fallback_font", design.paths.fallback_font);
  section.read_path("images", design.paths.image_folder);
  section.read("size", design.size);
  if (std::string color; section.read("background", color)) {
    design.background =
        section.problems().take(design.origin, parse_color(color)).value_or(Color{});
  }
  section.read("animate", design.animate);
  section.read("collection", design.collection);
  section.read("static", design.static_nodes);
  section.read("hidden", design.hidden_nodes);
  section.read("placeholders", design.placeholder_nodes);
}

void describe(TomlSection& section, ValueSpec& value) {
  value.origin = section.origin();
  section.read("options", value.options);
  if (const auto initial = section.find("initial")) read_initial_value(*initial, value);
  section.read("unit", value.unit);
  section.read("min", value.least);
  section.read("max", value.most);
  if (!value.options.empty()) {
    value.least = 0;
    value.most = static_cast<double>(value.options.size() - 1);
    value.wrap = true;
  }
  section.read("step", value.step);
  section.read("wrap", value.wrap);
  section.read("stored", value.stored);
  section.read("integrate", value.integrate);
  if (value.least && value.most ? *value.least > *value.most : value.wrap) {
    section.problems().add(value.origin, "this value needs a 'min' that is at most its 'max'");
  }
}

void describe(TomlSection& section, RuleSpec& rule) {
  rule.origin = section.origin();
  section.read("key", rule.keys);
  section.read("when", rule.when);
  section.read("action", rule.action);
  section.read("if", rule.only_if);
  section.read("set", rule.set);
  section.read("next", rule.next);
  section.read("previous", rule.previous);
  section.read("acknowledge", rule.acknowledge);
  section.read("chime", rule.chime);
  section.read("send", rule.send);
  if (rule.keys.empty() && !rule.when && rule.action.empty()) {
    section.problems().add(rule.origin, "the rule needs a 'key', a 'when' or an 'action'");
  }
}

void describe(TomlSection& section, AlertSpec& alert) {
  section.require("frame", alert.frame.name);
  if (!section.read("name", alert.name)) alert.name = alert.frame.name;
  read_component_keys(section, alert.frame);
  if (!alert.frame.when) section.report_missing("when");
  section.read("priority", alert.priority);
  section.read("least_ms", alert.least_time);
  section.read("most_ms", alert.most_time);
  section.read("acknowledge", alert.acknowledge);
  section.read("chime", alert.chime);
  section.read("slot", alert.slot);
  section.read("position", alert.position);
}

void describe(TomlSection& section, ChimesSpec& chimes) {
  section.read("player", chimes.player);
  const auto sounds = section.find("sounds");
  if (!sounds || !sounds->expect(TomlValue::Kind::Table)) return;
  for (const TomlValue& sound : sounds->value.items) {
    chimes.sounds.push_back({sound.key, sounds->at(sound).path()});
  }
}

void describe(TomlSection& section, StateSpec& state) {
  section.read_path("folder", state.folder);
  section.read("save_every_ms", state.save_interval);
}

void describe(TomlSection& section, TestSpec& test) {
  section.read("seconds", test.seconds);
  section.read_path("folder", test.folder);
  section.read("tolerance", test.tolerance);
  if (std::ranges::any_of(test.seconds, [](double time) { return time < 0 || time > 86400; })) {
    section.problems().add(section.origin(), "'seconds' must be from 0 to 86400");
  }
}

void describe(TomlSection& section, BuffersSpec& buffers) {
  section.read_path("socket", buffers.socket);
  section.read("heaps", buffers.heaps);
}

void describe(TomlSection& file, AppSpec& app) {
  file.require("design", app.design);
  app.displays = read_displays(file);
  app.signals = read_signals_config(file);
  file.read("values", app.values);
  file.read("bind", app.bindings);
  file.read("modes", app.modes);
  file.read("variables", app.variables);
  file.read("strings", app.strings.tables);
  file.read("language", app.strings.language);
  read_table(file, "telltales", [&](TomlSection& section) {
    if (section.read("ignition", app.ignition)) app.bulb_check = std::chrono::seconds(3);
    section.read("bulb_check_ms", app.bulb_check);
    if (section.read("patience_ms", app.patience) &&
        (app.patience < std::chrono::milliseconds(50) || app.patience > std::chrono::seconds(10))) {
      section.problems().add(section.origin(), "'patience_ms' must be from 50 to 10000");
    }
  });
  file.read("on", app.rules);
  file.read("alert", app.alerts);
  file.read("surface", app.surfaces);
  file.read("chimes", app.chimes);
  read_table(file, "keys", [&](TomlSection& keys) {
    keys.read_paths("devices", app.key_devices);
    if (app.key_devices.size() <= kMostKeyDevices) return;
    keys.problems().add(keys.origin(), "there can be at most {} key devices", kMostKeyDevices);
  });
  file.read("state", app.state);
  file.read("test", app.test);
  file.read("buffers", app.buffers);
}

Result<AppSpec> parse_app(std::string_view text, const std::string& path) {
  SL_TRY_ASSIGN(const TomlValue tree, parse_toml(text, path));
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  AppSpec app{.path = path, .test = {.folder = folder + "screenshots"}};
  Problems problems;
  read_toml({tree, problems, folder}, app);
  SL_TRY(problems.result());
  if (!app.alerts.empty()) app.values.push_back({kAlertCountSignal, {.origin = path}});
  for (const auto& [name, value] : app.values)
    app.signals.signals.push_back(signal_of(name, value));
  return app;
}

Result<AppSpec> read_app(const std::string& path) {
  SL_TRY_ASSIGN(const std::string text, read_file(path, kMaxTomlBytes));
  return parse_app(text, path);
}

}  // namespace steadylight::app
