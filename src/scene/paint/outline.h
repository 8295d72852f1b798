#pragma once

#include "scene/paint/canvas.h"

// The geometry of a frame or shape, in its own space.
namespace steadylight::scene {

bool is_whole_ellipse(const Arc& arc);

/// Whether the node is an arc of no thickness, which has a stroke and no area.
bool is_curve(const Canvas& canvas);

/// Whether the node is drawn from its stored paths.
bool uses_stored_paths(const Canvas& canvas);

/// A stored path, stretched to the node's present size.
Shape fitted(Canvas& canvas, const PathShape& stored);

/// Stored paths as one shape, stretched to the node's present size.
Shape joined(Canvas& canvas, std::span<const PathShape> stored);

/// All that the node's fills cover.
Shape outline_of(Canvas& canvas);

/// A box whose sides are moved out, or in, by these lengths. Square corners stay square.
Shape grown_box(const Rect& box, const std::array<float, 4>& radii, const design::Sides<float>& by);

/// The inner edge of a box's stroke, anticlockwise. Its corners are oval between sides of two
/// weights.
void append_shrunk_box(const Rect& box, const std::array<float, 4>& radii,
                       const design::Sides<float>& by, Path& path);

/// A box or whole ellipse, larger all round. Empty for other shapes.
std::optional<Shape> grown_shape(const Shape& shape, const design::Sides<float>& by);

design::Sides<float> all_round(float length);

/// The weights of the stroke's sides, times `factor`.
design::Sides<float> stroke_sides(const Canvas& canvas, float factor);

/// How much of the stroke's weight lies outside the shape: 0, a half or all.
float outer_share(const design::Stroke& stroke);

}  // namespace steadylight::scene
