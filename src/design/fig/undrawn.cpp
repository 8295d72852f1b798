#include <algorithm>

#include "design/fig/translate.h"

namespace steadylight::design::fig {
namespace {

bool is_set(const Value& field) {
  return field.scalar != 0 || !field.text.empty() || !field.items.empty();
}

/// The fields that change the picture, and for which the REST API has no words.
std::string_view undrawn_field(const Value& field) {
  if (!is_set(field)) return {};
  const std::string_view name = field.key;
  if (name == "strokeBrushGuid") return "a brush or dynamic stroke";
  if (name == "dynamicStrokeSettings" && is_set(field["wiggle"]))
    return "a brush or dynamic stroke";
  if (name == "strokeOffset") return "the offset of a stroke";
  if (name == "pathTrim" && field["value"] &&
      (field["value"]["x"].number() != 0 || field["value"]["y"].number(1) != 1)) {
    return "a trimmed stroke";
  }
  if (name == "hangingPunctuation") return "hanging punctuation (except in stored outlines)";
  if (name == "textDecorationFillPaints") return "the colour of an underline";
  if ((name == "textDecorationStyle" && field.text != "SOLID") ||
      ((name == "textUnderlineOffset" || name == "textDecorationThickness") &&
       is_set(field["value"]))) {
    return "the style of an underline";
  }
  const bool is_timeline = name == "timelineAssignments" || name == "animationPresets";
  if ((is_timeline && std::ranges::any_of(field.items, is_set)) || name == "objectAnimations") {
    return "a timeline animation";
  }
  return {};
}

bool has_slot_content(const Value& assignment) {
  return is_set(assignment["varValue"]["value"]["slotContentIdValue"]["guid"]);
}

bool is_extended(const Value& mode) {
  const Value& extension = mode["variableSetExtensionID"];
  return is_set(extension["guid"]) || extension["assetRef"];
}

}  // namespace

Value undrawn_features(const Pile& node) {
  Value list = Value::array();
  const auto note = [&](bool applies, std::string_view what) {
    if (applies) list.items.push_back(Value::of_text(what));
  };
  for (const Value* part : node.parts) {
    for (const Value& field : part->items) {
      const std::string_view what = undrawn_field(field);
      note(!what.empty() && &node[field.key] == &field, what);
    }
  }
  for (const std::string_view name : {"fillPaints", "strokePaints"}) {
    for (const Value& paint : node[name].items) {
      note(is_set(paint["opacityVar"]["value"]["alias"]), "a variable for the opacity of a paint");
      note(is_set(paint["imageVar"]["value"]["alias"]), "a variable for an image");
    }
  }
  note(std::ranges::any_of(node["componentPropAssignments"].items, has_slot_content),
       "what an instance puts in a slot");
  note(std::ranges::any_of(node["variableModeBySetMap"]["entries"].items, is_extended),
       "the mode of an extended collection");
  return list;
}

}  // namespace steadylight::design::fig
