#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/spec/toml_reader.h"
#include "guard/rounding.h"
#include "steadylight/guard/telltale_rule.h"
#include "steadylight/scene/customizations.h"

// A `[[bind]]` as written. docs/app-toml.md describes each key.
namespace steadylight::app {

/// An expression that is not compiled yet.
struct Formula {
  std::string origin;
  std::string text;
};

struct NodeName {
  std::string origin;
  scene::Selector path;
};

/// One of several strings, picked by the value of an expression.
struct ChoiceSpec {
  std::string origin;
  /// If given, nothing else is.
  std::optional<std::string> constant;
  /// By default, the binding's signal.
  std::optional<Formula> by;
  std::vector<Named<std::string>> map;
  std::optional<std::string> otherwise;
  std::optional<std::string> no_data;
};

struct VariantSpec {
  std::string property;
  ChoiceSpec value;
};

using guard::Rounding;

struct MeterSpec {
  std::string origin;
  /// Values, rising, each with its percent of the meter's travel.
  std::vector<std::array<double, 2>> scale;
  Duration smoothing{};
  std::optional<scene::MeterDefinition> definition;
};

/// A key that sets one number of a node.
struct NumberProperty {
  const char* key;
  /// Such a property can show a measurement, so the design's own value must not stand in for it.
  bool hides_without_data;
  void (*set)(scene::NodeSettings&, std::optional<float>);
};

struct ColorProperty {
  const char* key;
  std::optional<Color> scene::StyleOverrides::* member;
};

struct BindingSpec;

/// A list item, a replacement or an alert's frame.
struct ComponentSpec {
  std::string origin;
  std::string name;
  std::optional<Formula> when;
  /// Of a list item: lower comes first.
  std::optional<Formula> order;
  std::vector<Named<ChoiceSpec>> variants;
  std::vector<BindingSpec> bindings;
};

enum class Role : std::uint8_t { Speed, Gear };

struct BindingSpec {
  NodeName node;
  bool all = false;
  std::optional<Role> role;
  std::optional<Formula> signal;
  std::optional<ChoiceSpec> unit;
  std::optional<ChoiceSpec> text;
  Rounding rounding;
  std::optional<MeterSpec> meter;
  std::vector<VariantSpec> variants;
  std::optional<Formula> visible;
  std::optional<guard::TelltaleRule> telltale;
  std::optional<ChoiceSpec> image;
  std::vector<std::pair<const NumberProperty*, Formula>> numbers;
  std::vector<std::pair<const ColorProperty*, ChoiceSpec>> colors;
  std::optional<std::vector<ComponentSpec>> list;
  std::vector<ComponentSpec> replace;
};

/// Whether the name starts with "telltale", after at most one "#" or "$".
bool is_telltale_name(std::string_view name);

void read_toml(const TomlInput& input, Formula& target);
void read_toml(const TomlInput& input, NodeName& target);
void read_toml(const TomlInput& input, ChoiceSpec& target);
void describe(TomlSection& section, BindingSpec& binding);
/// The keys that all components have, apart from the one that names it.
void read_component_keys(TomlSection& section, ComponentSpec& component);

}  // namespace steadylight::app
