#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "steadylight/base/color.h"
#include "steadylight/scene/customizations.h"

// The types that the fields of a UI model can have. Each starts as "no data".
namespace steadylight::app {

/// Dashes if empty.
struct Text {
  std::optional<std::string> text;
};

/// From 0 to 100. No needle or fill if empty.
struct Meter {
  std::optional<double> percent;
  /// For a node that has no meter data in the design. Set it where the field is declared.
  std::optional<scene::MeterDefinition> definition;
};

struct Visible {
  bool shown = false;
};

/// The node is hidden if the value is empty, or is none of the property's.
struct Variant {
  /// Set it where the field is declared. It may stay empty if the component has only one.
  std::string property;
  std::optional<std::string> value;
};

struct Style {
  scene::StyleOverrides overrides;
};

struct Placement {
  std::optional<scene::NodeTransform> transform;
};

/// The node is hidden if empty.
struct Image {
  std::optional<scene::ImageSource> source;
};

/// Placeholders that an item leaves unset get the "no data" look.
struct List {
  std::vector<scene::Component> items;
  /// How far the items are moved up, in design units.
  float scroll = 0;
};

/// Drawn in place of the node, which is hidden if empty.
struct Slot {
  std::optional<scene::Component> component;
};

using FieldPointer =
    std::variant<const Text*, const Meter*, const Visible*, const Variant*, const Style*,
                 const Placement*, const Image*, const List*, const Slot*>;

}  // namespace steadylight::app
