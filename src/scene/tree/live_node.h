#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "design/node.h"
#include "scene/flex/tree.h"
#include "scene/motion/easing.h"
#include "scene/motion/look.h"
#include "scene/paint/drawing.h"
#include "scene/tree/scope.h"
#include "scene/tree/text_block.h"
#include "steadylight/base/clock.h"

namespace steadylight::scene {

/// How a node came to be in its parent.
enum class Role : std::uint8_t {
  Stage,  ///< Holds the root and the overlays.
  Root,
  Overlay,
  Designed,
  Item,
  Replacement,
};

/// What a node with a component of its own has.
struct Embedding {
  std::string component;
  std::string key;
  Scope scope;
  /// The rule whose list or replacement it is.
  const Rule* placed_by = nullptr;
  std::optional<Point> overlay_position;
};

/// How a change animates.
struct Cause {
  design::Transition transition;
  const design::AnimationSpec* spec = nullptr;
};

/// What a node drew before a change that numbers alone cannot bridge.
struct FadingDrawing {
  Drawing drawing;
  /// The size at which it was made, if it stretches with the node.
  std::optional<Size> size;
  /// Its opacity when the motion starts.
  float weight = 1;
};

struct Motion {
  Cause cause;
  /// The call of resolve() that started it.
  std::uint64_t frame = 0;
  Instant start;
  /// Empty for a node that fades in where it belongs.
  std::optional<Look> from;
  /// Where it was last headed. Only if its spec needs that.
  Look to;
  std::vector<FadingDrawing> fading;
  Progress progress;

  float opacity_of(const FadingDrawing& old) const {
    return old.weight * std::clamp(1 - progress.eased, 0.0F, 1.0F);
  }
  /// Of what the node now draws itself: all that the old drawings leave.
  float opacity_of_present() const {
    float rest = 1;
    for (const FadingDrawing& old : fading) rest -= opacity_of(old);
    return std::max(rest, 0.0F);
  }
};

/// What a node's drawing means for its parent's.
struct Reach {
  /// It leaves the part of the parent that no clip cuts.
  bool spills = false;
  /// It has a blend mode that acts on what lies behind it.
  bool blends = false;

  bool operator==(const Reach&) const = default;
};

/// The clip or mask group around a mask and the siblings that it masks.
struct MaskGroup {
  displaylist::ItemId id;
  displaylist::Group group;
};

/// One node of the picture as it now is.
struct LiveNode {
  NodeIndex index = 0;
  int depth = 0;
  Role role = Role::Designed;
  LiveNode* parent = nullptr;
  /// With those that are leaving.
  std::vector<LiveNode*> children;
  /// It fades out, and is no longer in the layout.
  bool leaving = false;
  Stale stale = Stale::No;
  bool needs_paint = false;

  /// As the parent has it, and once its variant is chosen.
  const design::Node* origin = nullptr;
  const design::Node* variant = nullptr;
  /// As it is shown: `variant`, or if variables change that, `rebound`, which has no children.
  const design::Node* source = nullptr;
  std::unique_ptr<design::Node> rebound;
  /// Those that the design sets here and above, if any.
  std::shared_ptr<const design::Modes> modes;
  /// How stale a change of theme makes it.
  Stale theme_reach = Stale::No;
  std::unique_ptr<Embedding> embedding;
  Scope* scope = nullptr;
  /// Those that pick it. Later ones win.
  std::vector<Rule*> rules;
  std::vector<Watchers*> watched;
  bool is_replaced = false;
  bool is_list = false;
  std::unique_ptr<TextBlock> text;
  /// When the app last changed the text. The box that this gives it does not animate.
  std::uint64_t text_frame = 0;
  /// The layout has not been told of a change of text that could not matter to it.
  bool is_measure_stale = false;

  flex::NodeId flex{};
  /// Gives a replaced node the size of the content that it no longer has.
  std::optional<flex::NodeId> spacer;
  Rect box;
  bool is_laid_out = false;
  std::optional<float> drawn_width;
  std::optional<float> drawn_height;
  Visibility visibility = Visibility::Shown;
  /// The call of resolve() in which its visibility last changed.
  std::uint64_t visibility_frame = 0;

  /// Handed down by a parent whose variant changed, until the node has taken that in.
  std::optional<Cause> cause;
  std::unique_ptr<Motion> motion;
  /// As last shown.
  Look look;

  PlacedDrawing items;
  Reused<Path> paths;
  Reused<std::vector<displaylist::ColorStop>> stops;
  std::optional<MaskGroup> mask;
  bool children_changed = false;
  Transform to_parent;
  Point scroll;
  Rect ink = Rect::none();
  /// The part of the node in which children are safe from its clip.
  Rect safe_area;
  /// Holds all that it and its children draw, in its parent's space. Known only in a node that
  /// scrolls, and then for all below it too.
  std::optional<Rect> extent;
  /// It would be drawn if its parent had not scrolled it away.
  bool is_out_of_view = false;
  bool hides_children = false;
  Reach reach;
  int spilling_children = 0;
  int blending_children = 0;

  bool is_painted() const { return !items.drawing.entries.empty(); }
  Size drawn_size() const {
    return {drawn_width.value_or(box.width()), drawn_height.value_or(box.height())};
  }

  /// Null if no rule has the setting.
  template <typename T>
  const T* setting(std::optional<T> NodeSettings::* member) const {
    for (std::size_t i = rules.size(); i-- > 0;) {
      if (const auto& value = rules[i]->settings.*member) return &*value;
    }
    return nullptr;
  }
  template <typename T>
  std::optional<T> restyled(std::optional<T> StyleOverrides::* member) const {
    for (std::size_t i = rules.size(); i-- > 0;) {
      if (const auto& value = rules[i]->settings.style.*member) return value;
    }
    return std::nullopt;
  }
};

}  // namespace steadylight::scene
