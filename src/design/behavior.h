#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "design/paint.h"
#include "geometry/shape.h"

// What a design says about change: meters, lists and animation.
namespace steadylight::design {

enum class MeterKind : std::uint8_t { Rotation, Arc, Bar, Marker, Vector };

/// How a value from 0 to 100 changes the drawing of a node.
struct Meter {
  MeterKind kind = MeterKind::Rotation;
  /// Rotation and Arc: the angles at 0 and 100, in degrees CLOCKWISE (for an arc, from 3 o'clock).
  /// Bar: `start` is the length at 0. Bar and Marker: `end` is the far end if there is no parent.
  float start = 0;
  float end = 0;
  /// If above 0, the angle, sweep or value is rounded towards zero to a multiple of this.
  float step = 0;
  float corner_radius = 0;  ///< Arc.
  bool vertical = false;    ///< Bar and Marker.

  bool operator==(const Meter&) const = default;
};

/// From property to value, as in "gear=P, mode=eco".
using VariantProperties = std::map<std::string, std::string>;

struct GridSpan {
  std::string node_name;
  VariantProperties variant;
  int tracks = 1;  ///< 0 takes the whole line.
};

/// Equal tracks. Layout::gap lies between tracks, and Layout::line_gap between lines.
struct Grid {
  bool of_columns = true;
  /// 0 fits as many as have `least_track_size`.
  int tracks = 0;
  float least_track_size = 0;
  std::vector<GridSpan> spans;
};

/// For a node whose children the app replaces.
struct ListSettings {
  int max_children = 0;  ///< 0 is no limit.
  /// The id of the view that takes the last place when there are more items than that.
  std::string overflow_view;
  std::optional<Grid> grid;
};

/// As CSS's cubic-bezier(). The default is linear.
struct Bezier {
  Point first{0, 0};
  Point second{1, 1};

  bool operator==(const Bezier&) const = default;
};

struct Spring {
  float mass = 1;
  float stiffness = 200;
  float damping = 30;

  bool operator==(const Spring&) const = default;
};

/// A spring ignores the duration. A Bezier of no duration is a jump.
struct Transition {
  std::variant<Spring, Bezier> easing;
  float seconds = 0;
  float delay_seconds = 0;

  bool operator==(const Transition&) const = default;
};

/// A prototype link that changes an instance to another variant.
struct VariantChange {
  std::string destination;  ///< The variant's id.
  Transition transition;
};

struct Keyframe {
  /// Radii run as in Geometry. An Arc has degrees and no oval.
  using Value = std::variant<float, std::array<float, 4>, Color, std::vector<GradientStop>, Arc>;

  float fraction = 0;
  Value value;
  Bezier easing;  ///< Of the segment that ends here.
};

/// The old value sits at fraction 0 and the new one at 1.
struct Timeline {
  std::string layer;
  /// "x", "y", "width", "height", "opacity", "rotation", "cornerRadius", "arcData" and so on.
  std::string property;
  std::vector<Keyframe> keyframes;
  Bezier last_easing;
};

/// A part of an animation, in which its progress goes straight to `progress`.
struct Step {
  float progress = 0;
  float seconds = 0;
};

/// How a change to this variant animates.
struct AnimationSpec {
  Transition transition;
  std::vector<Timeline> timelines;
  /// If there are any, they stand in for the transition's curve and duration.
  std::vector<Step> steps;
  /// How often it plays again after the first time.
  std::uint32_t repeats = 0;
  /// The progress from which a change that interrupts it starts. By default where it is.
  std::optional<float> interrupted_at;

  static constexpr std::uint32_t kForever = UINT32_MAX;
};

}  // namespace steadylight::design
