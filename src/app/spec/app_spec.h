#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "app/spec/binding_spec.h"
#include "app/spec/display_spec.h"
#include "app/surfaces/surface_spec.h"
#include "scene/resources.h"
#include "steadylight/signals/config.h"

// An app's TOML file as plain data. docs/app-toml.md describes each key.
namespace steadylight::app {

/// How many alerts are on screen or waiting. Apps with alerts have this signal.
inline constexpr const char* kAlertCountSignal = "Alerts.Count";

struct DesignSpec {
  std::string origin;
  scene::ResourcePaths paths;
  std::string root;
  std::optional<std::array<float, 2>> size;
  Color background{0, 0, 0, 1};
  bool animate = true;
  std::optional<ChoiceSpec> collection;
  std::vector<NodeName> static_nodes;
  std::vector<NodeName> hidden_nodes;
  /// Placeholders that their names do not mark.
  std::vector<NodeName> placeholder_nodes;
};

/// A signal that the app itself sets.
struct ValueSpec {
  std::string origin;
  /// With options, the index of one.
  double initial = 0;
  /// Makes it a text.
  std::optional<std::string> initial_text;
  std::vector<std::string> options;
  std::string unit;
  std::optional<double> least;
  std::optional<double> most;
  double step = 1;
  bool wrap = false;
  bool stored = false;
  std::optional<Formula> integrate;
};

/// An `[[on]]`.
struct RuleSpec {
  std::string origin;
  std::vector<std::string> keys;
  std::optional<Formula> when;
  std::string action;
  std::optional<Formula> only_if;
  std::vector<Named<Formula>> set;
  std::string next;
  std::string previous;
  bool acknowledge = false;
  std::string chime;
  std::string send;
};

struct AlertSpec {
  std::string name;
  /// Its `when` is the alert's condition.
  ComponentSpec frame;
  int priority = 0;
  Duration least_time = std::chrono::seconds(2);
  std::optional<Duration> most_time;
  bool acknowledge = true;
  std::string chime;
  /// The frame is centred on this node.
  std::optional<NodeName> slot;
  std::optional<std::array<float, 2>> position;
};

struct ChimesSpec {
  /// A command, to which the sound's path is added.
  std::vector<std::string> player;
  std::vector<Named<std::string>> sounds;
};

struct StateSpec {
  std::string folder;
  Duration save_interval = std::chrono::seconds(10);
};

struct TestSpec {
  std::vector<double> seconds;
  std::string folder;
  int tolerance = 0;
};

struct BuffersSpec {
  std::string socket;
  std::vector<std::string> heaps;
};

struct StringsSpec {
  /// By language, then by key. The first language is the default.
  std::vector<Named<std::vector<Named<std::string>>>> tables;
  std::optional<ChoiceSpec> language;
};

struct AppSpec {
  std::string path;
  DesignSpec design;
  std::vector<DisplaySpec> displays = std::vector<DisplaySpec>(1);
  /// The one that `design` and `bindings` are for.
  std::size_t display = 0;
  /// Holds the `values` too.
  signals::SignalsConfig signals;
  std::vector<Named<ValueSpec>> values;
  std::vector<BindingSpec> bindings;
  std::vector<Named<ChoiceSpec>> modes;
  std::vector<Named<ChoiceSpec>> variables;
  StringsSpec strings;
  std::optional<Formula> ignition;
  Duration bulb_check{};
  /// How long the monitor lets a telltale be wrong. By default it follows the refresh rate.
  std::optional<Duration> patience;
  std::vector<RuleSpec> rules;
  std::vector<AlertSpec> alerts;
  std::vector<SurfaceSpec> surfaces;
  ChimesSpec chimes;
  std::vector<std::string> key_devices;
  StateSpec state;
  TestSpec test;
  std::optional<BuffersSpec> buffers;
};

/// The error has a line for each mistake. Opens no other file.
Result<AppSpec> read_app(const std::string& path);
Result<AppSpec> parse_app(std::string_view text, const std::string& path);

}  // namespace steadylight::app
