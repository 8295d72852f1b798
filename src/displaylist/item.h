#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "base/blend_mode.h"
#include "displaylist/paint.h"
#include "geometry/shape.h"
#include "geometry/stroke_style.h"

namespace steadylight::displaylist {

/// Paints a shape, or its stroke, over what is there.
struct Draw {
  Shape shape;
  Paint paint;
  std::optional<StrokeStyle> stroke;

  bool operator==(const Draw&) const = default;
};

struct Clip {
  Shape shape;
  /// Keeps what lies outside the shape instead.
  bool inverted = false;

  bool operator==(const Clip&) const = default;
};

/// Cast by the alpha of a group's content: under it, or if `inner`, onto it.
struct Shadow {
  Color color;
  Point offset;
  float sigma = 0;
  bool inner = false;

  bool operator==(const Shadow&) const = default;
};

/// With a mask, the group's first child is not shown, and scales the alpha of the others.
enum class MaskMode : std::uint8_t { None, Alpha, Luminance };

/// Pushes a transform, clip, layer and mask before its children, and pops them after. The steps
/// run in this order: draw the children, mask, add shadows, blur, clip, fade, blend. Lengths are in
/// the children's space. A group that only transforms and clips needs no layer and costs no pixels.
struct Group {
  /// From the children's space to the parent's.
  Transform transform;
  bool visible = true;
  std::optional<Clip> clip;
  float opacity = 1;
  BlendMode blend = BlendMode::Normal;
  /// Keeps the blend modes of descendants from reaching behind the group. Any layer does so.
  bool isolated = false;
  MaskMode mask = MaskMode::None;
  std::vector<Shadow> shadows;
  float blur_sigma = 0;

  bool operator==(const Group&) const = default;
};

/// Replaces all that was drawn before it, within the shape, by a blurred copy.
struct BackdropBlur {
  Shape shape;
  float sigma = 0;

  bool operator==(const BackdropBlur&) const = default;
};

using Item = std::variant<Group, Draw, BackdropBlur>;

/// Chosen by whoever makes the list. Ids index an array, so keep them small and use freed ones
/// again.
enum class ItemId : std::uint32_t {};

/// A list starts with this one item, a default Group. Its parent's space is the target's pixels.
inline constexpr ItemId kRootItem{0};

/// Groups nested deeper than this are not drawn.
inline constexpr int kMaxGroupDepth = 1024;

}  // namespace steadylight::displaylist
