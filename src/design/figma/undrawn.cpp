#include <algorithm>

#include "design/figma/layer.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

/// For a choice that Figma may add to.
void note_unknown(const Value& choice, std::initializer_list<std::string_view> known, Node& node) {
  if (!choice || std::ranges::find(known, choice.text) != known.end()) return;
  note_undrawn(node, fmt::format("the {} {}", choice.key, choice.text));
}

void note_unknown_choices(const Value& layer, Node& node) {
  note_unknown(layer["layoutMode"], {"NONE", "HORIZONTAL", "VERTICAL", "GRID"}, node);
  note_unknown(layer["maskType"], {"ALPHA", "VECTOR", "OUTLINE", "LUMINANCE"}, node);
  note_unknown(layer["strokeAlign"], {"INSIDE", "OUTSIDE", "CENTER"}, node);
  note_unknown(layer["primaryAxisAlignItems"],
               {"MIN", "CENTER", "MAX", "SPACE_BETWEEN", "SPACE_EVENLY"}, node);
  for (const Value& paint : layer["fills"].items) {
    if (paint["type"].text != "IMAGE") continue;
    note_unknown(paint["scaleMode"], {"FILL", "FIT", "TILE", "STRETCH", "CROP"}, node);
  }
}

void note_stroke_styles(const Value& layer, Node& node) {
  if (node.style.stroke.paints.empty()) return;
  const Value& type = layer["complexStrokeProperties"]["strokeType"];
  if (type && type.text != "BASIC") note_undrawn(node, "a brush or dynamic stroke");
  if (!layer["variableWidthPoints"].items.empty()) {
    note_undrawn(node, "a stroke of varying width");
  }
}

}  // namespace

void note_the_rest(const Value& layer, const Value& parent, Node& node) {
  for (const Value& what : layer["undrawn"].items) note_undrawn(node, what.text);
  note_unknown_choices(layer, node);
  note_stroke_styles(layer, node);
  if (!layer["transformModifiers"].items.empty()) note_undrawn(node, "the repeats of a transform");
  const bool stretches = node.layout.grow > 0 || node.layout.align_self == Align::Stretch;
  if (stretches && layer["targetAspectRatio"]) {
    note_undrawn(node, "the locked aspect ratio of a layer that fills its parent");
  }
  const Value& behavior = layer["scrollBehavior"];
  const Value& overflow = parent["overflowDirection"];
  if (behavior && behavior.text != "SCROLLS" && overflow && overflow.text != "NONE") {
    note_undrawn(node, "a layer that stays in place while its parent scrolls");
  }
}

}  // namespace steadylight::design::figma
