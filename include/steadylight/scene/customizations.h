#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "steadylight/base/color.h"
#include "steadylight/base/pixels.h"

// What an app changes in a design, as plain data. Lengths are design units.
namespace steadylight::scene {

template <typename Value>
using ByName = std::map<std::string, Value, std::less<>>;

/// Picks nodes. The last entry is a node's name or its Figma id. Those before it name some of its
/// ancestors, outermost first; ancestors in between may be left out.
using Selector = std::vector<std::string>;

enum class Visibility : std::uint8_t {
  Shown,
  Dark,  ///< Not drawn, but keeps its place in the layout.
  Gone,  ///< Leaves the layout too.
};

/// From 0 to 100, and clamped to that. Empty or NaN means "no data": no needle and no fill.
using MeterValue = std::optional<float>;

enum class MeterKind : std::uint8_t {
  Rotation,  ///< Turns the node.
  Arc,       ///< Sweeps an ellipse.
  Bar,       ///< Grows a box.
  Marker,    ///< Moves the node's centre across its parent.
  Vector,    ///< Strokes the first part of a path.
};

/// Makes a meter of a node, in place of any meter data in the design.
struct MeterDefinition {
  MeterKind kind = MeterKind::Bar;
  /// Degrees clockwise, at the values 0 and 100. An arc counts from 3 o'clock, and without them
  /// grows to its designed sweep. A rotation adds to the node's designed one; it defaults to 0,
  /// 360.
  std::optional<std::array<float, 2>> angles;
  /// What a rotation turns about, as x and y in the parent. By default the node's centre.
  std::optional<std::array<float, 2>> pivot;
  /// A bar grows to its designed width from the left, or if vertical to its height from the bottom.
  bool vertical = false;
  /// Rounds down to a multiple of this: degrees for a rotation or an arc, else percent. 0 is
  /// smooth.
  float step = 0;
  /// Rounds the ends of an arc. By default as designed.
  std::optional<float> corner_radius;

  bool operator==(const MeterDefinition&) const = default;
};

/// Moves a node and its children in the picture, and leaves the layout alone. The steps run in the
/// order of the members.
struct NodeTransform {
  float scale_x = 1;
  float scale_y = 1;
  float rotation = 0;  ///< Degrees clockwise.
  float tilt_x = 0;    ///< Degrees about the horizontal axis. Positive moves the top away.
  float tilt_y = 0;    ///< Degrees about the vertical axis. Positive moves the right side away.
  /// The distance of the eye from the screen. 0 means no perspective.
  float perspective = 0;
  float translate_x = 0;
  float translate_y = 0;
  /// The point that stays in place, as shares of the node's width and height.
  float pivot_x = 0.5F;
  float pivot_y = 0.5F;

  bool operator==(const NodeTransform&) const = default;
};

/// The name of a file in the images folder or of an image in the design, or pixels. It replaces the
/// node's fills, stretched to its box.
using ImageSource = std::variant<std::string, std::shared_ptr<const Pixmap>>;

struct StyleOverrides {
  std::optional<Color> fill;  ///< Of a frame, a shape or a text.
  std::optional<Color> stroke;
  std::optional<Color> text_color;
  std::optional<float> opacity;
  std::optional<float> stroke_width;
  std::optional<float> corner_radius;
  std::optional<float> font_size;
  std::optional<float> font_weight;
  std::optional<float> blur;  ///< The standard deviation of a layer blur.
  std::optional<float> width;
  std::optional<float> height;

  bool operator==(const StyleOverrides&) const = default;
};

struct NodeSettings;

using VariableValue = std::variant<Color, float, bool, std::string>;

struct Customizations {
  /// Where several selectors pick one node, the longest wins, setting by setting.
  std::map<Selector, NodeSettings> nodes;
  /// Property to value, for every instance that has the property.
  ByName<std::string> variants;
  /// Each variable gives way to the one of the same name in this collection, if there is one.
  std::optional<std::string> collection;
  /// Collection name to mode name. If given, the modes set on nodes in the design are ignored.
  std::optional<ByName<std::string>> modes;
  /// Values by variable name or id. They win over the design's own.
  ByName<VariableValue> variables;

  bool operator==(const Customizations&) const;
};

/// A top-level frame or component of the design. It inherits the customizations around it, and its
/// own win.
struct Component {
  /// Of a frame, a component, or a component set from which `variants` picks one.
  std::string name;
  /// Tells an item from the others of its list, so that it is kept, and animates, when it moves.
  /// Items without a key are told apart by their order.
  std::string key;
  Customizations customizations;

  bool operator==(const Component&) const = default;
};

/// What is not set stays as designed.
struct NodeSettings {
  std::optional<std::string> text;
  std::optional<Visibility> visibility;
  std::optional<MeterValue> meter;
  std::optional<MeterDefinition> meter_definition;
  StyleOverrides style;
  std::optional<ImageSource> image;
  std::optional<NodeTransform> transform;
  /// How far the children are moved left and up, within the extent that they have.
  std::optional<std::array<float, 2>> scroll;
  /// Property to value, for this instance alone.
  ByName<std::string> variant;
  /// At most one component. It is drawn in place of the node, at the size of the node's box.
  std::vector<Component> replacement;
  /// They take the place of the node's children.
  std::optional<std::vector<Component>> children;

  bool operator==(const NodeSettings&) const = default;
};

inline bool Customizations::operator==(const Customizations&) const = default;

}  // namespace steadylight::scene
