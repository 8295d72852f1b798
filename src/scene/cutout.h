#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scene/paint/drawing.h"
#include "scene/scene.h"

namespace steadylight::scene {

/// One node as it would be drawn if it were shown and nothing else were. Its ancestors still move,
/// clip, mask and fade it.
struct Cutout {
  /// In the target's pixels. It has only its top group if an ancestor is hidden.
  Drawing drawing;
  /// Holds all that it paints.
  Rect ink = Rect::none();
  /// Whether `drawing` is another than before. Whoever uses it may reset this.
  bool changed = true;

  std::string name;
  /// The node's own visibility is Shown.
  bool shown = false;
  /// Several selectors set its visibility.
  bool contested = false;
  /// Its blend modes keep each pixel between what it is over black and over white.
  bool bounded = true;
  /// Another node in front of it is in a transition.
  bool crossed = false;

  /// The items of the display list that it was made from.
  std::vector<displaylist::ItemId> sources;
  /// For Scene::cut_out_covers(), until the next resolve().
  std::uint32_t node = 0;
};

/// The cutouts of what a handle picks. Keep it between calls: what is the same is not copied again.
struct CutoutSet {
  Handle nodes{};
  /// If given, only the nodes within the component that has this key.
  std::string component_key;
  /// Leaves out what the ancestors do, but for their transforms.
  bool alone = false;
  std::vector<Cutout> cutouts;
};

}  // namespace steadylight::scene
