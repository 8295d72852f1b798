#pragma once

#include <optional>

#include "scene/paint/meter.h"
#include "scene/tree/live_tree.h"

namespace steadylight::scene {

/// Adds the items of one node to a drawing.
class Canvas {
 public:
  Canvas(LiveTree& live_tree, LiveNode& painted, Drawing& out)
      : tree(live_tree),
        node(painted),
        source(*painted.source),
        pose(pose_of(painted)),
        drawing(out) {}

  void fill(const Shape& shape, const design::Paints& paints);
  /// Covers `shape`, or its stroke if there is a style, with the node's stroke paints.
  void stroke(const Shape& shape, const std::optional<StrokeStyle>& style);
  /// Runs `draw` within the clip to one side of `shape` that an inside or outside stroke needs.
  template <typename Draw>
  void on_stroke_side(const Shape& shape, Draw draw) {
    const bool outside = source.style.stroke.align == design::StrokeAlign::Outside;
    drawing.open({.clip = displaylist::Clip{shape, outside}});
    draw();
    drawing.close();
  }
  /// The designed style at the node's present weight, times `factor`.
  StrokeStyle stroke_style(float factor = 1) const;
  bool has_stroke() const { return !node.look.strokes.empty(); }

  /// An empty path to build in, and then to pass to shared_path().
  Path& new_path();
  PathShape shared_path(FillRule rule);
  /// The shape itself if the transform is the identity; its own kind for a translation.
  Shape moved(const Shape& shape, const Transform& transform);
  /// Multiplies the paint's alpha.
  void fade(displaylist::Paint& paint, float opacity);

  LiveTree& tree;
  LiveNode& node;
  const design::Node& source;
  Pose pose;
  Drawing& drawing;

 private:
  /// What a paint is laid over, and how far beyond that it is drawn.
  struct Area {
    Rect box;
    float overhang = 0;
  };

  void add(const Shape& shape, const design::Paints& paints, const Area& area,
           const std::optional<StrokeStyle>& style);
  displaylist::Paint paint_for(const design::Paint& paint, const Area& area);
  displaylist::Paint gradient_for(const design::GradientPaint& gradient, const Rect& box,
                                  float opacity);
  displaylist::Paint image_for(const design::ImagePaint& image, const Area& area, float opacity);
};

/// Moves any shape but a path, which is shared. Returns whether it did.
bool translate(Shape& shape, Point by);

bool is_translation(const Transform& transform);

}  // namespace steadylight::scene
