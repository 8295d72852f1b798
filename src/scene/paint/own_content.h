#pragma once

#include <optional>

#include "scene/paint/canvas.h"

// What a node draws itself, apart from its children.
namespace steadylight::scene {

/// The colour that the app gives in place of the node's fills.
std::optional<Color> fill_override(const LiveNode& node);

/// All but the stroke of a shape: blur of the backdrop, shadows and fills, or the text.
void draw_body(Canvas& canvas);

void draw_stroke(Canvas& canvas);

/// Both of the above, for a drawing that is kept while it fades.
void draw_own_content(LiveTree& tree, LiveNode& node, Drawing& drawing);

}  // namespace steadylight::scene
