#include "design/fig/translate.h"

namespace steadylight::design::fig {
namespace {

/// Where the REST API has the variable of a field: under `name`, within `group` if there is one.
struct Slot {
  std::string_view name;
  std::string_view group;
};

Slot slot_of(const Value& field) {
  if (field.text.starts_with("RECTANGLE_")) return {field.text, "rectangleCornerRadii"};
  if (field.text.starts_with("BORDER_")) return {field.text, "individualStrokeWeights"};
  return {field.choose<std::string_view>({{"VISIBLE", "visible"},
                                          {"OPACITY", "opacity"},
                                          {"TEXT_DATA", "characters"},
                                          {"WIDTH", "width"},
                                          {"HEIGHT", "height"},
                                          {"MIN_WIDTH", "minWidth"},
                                          {"MAX_WIDTH", "maxWidth"},
                                          {"MIN_HEIGHT", "minHeight"},
                                          {"MAX_HEIGHT", "maxHeight"},
                                          {"STACK_SPACING", "itemSpacing"},
                                          {"STACK_COUNTER_SPACING", "counterAxisSpacing"},
                                          {"STACK_PADDING_LEFT", "paddingLeft"},
                                          {"STACK_PADDING_TOP", "paddingTop"},
                                          {"STACK_PADDING_RIGHT", "paddingRight"},
                                          {"STACK_PADDING_BOTTOM", "paddingBottom"},
                                          {"GRID_ROW_GAP", "gridRowGap"},
                                          {"GRID_COLUMN_GAP", "gridColumnGap"},
                                          {"CORNER_RADIUS", "cornerRadius"},
                                          {"STROKE_WEIGHT", "strokeWeight"},
                                          {"FONT_FAMILY", "fontFamily"},
                                          {"FONT_STYLE", "fontStyle"},
                                          {"FONT_SIZE", "fontSize"},
                                          {"LETTER_SPACING", "letterSpacing"},
                                          {"LINE_HEIGHT", "lineHeight"},
                                          {"PARAGRAPH_SPACING", "paragraphSpacing"},
                                          {"PARAGRAPH_INDENT", "paragraphIndent"}},
                                         field.text)};
}

Value& group_in(Value& bound, std::string_view name) {
  if (name.empty()) return bound;
  for (Value& member : bound.items) {
    if (member.key == name) return member;
  }
  return bound.add(name, Value::object()).items.back();
}

/// The first entry for a field counts.
template <typename Visit>
void for_each_consumption(const Pile& node, const Visit& visit) {
  for (const Value* part : node.parts) {
    for (const std::string_view map : {"parameterConsumptionMap", "variableConsumptionMap"}) {
      for (const Value& entry : (*part)[map]["entries"].items) {
        visit(entry["variableField"], entry["variableData"]);
      }
    }
  }
}

}  // namespace

Value Translator::variable(const Value& data) const {
  const std::string_view id = canvas.id_in(data["value"]["alias"]);
  return id.empty() ? Value() : Value::object().add("id", Value::of_text(id));
}

Value Translator::with_variables(Value holder) const {
  Value bound = Value::object()
                    .add("color", variable(holder["colorVar"]))
                    .add("radius", variable(holder["radiusVar"]))
                    .add("spread", variable(holder["spreadVar"]))
                    .add("offsetX", variable(holder["xVar"]))
                    .add("offsetY", variable(holder["yVar"]));
  if (!bound.items.empty()) holder.add("boundVariables", std::move(bound));
  return holder;
}

Value Translator::bound_variables(const Pile& node) const {
  Value bound = Value::object();
  for_each_consumption(node, [&](const Value& field, const Value& data) {
    const Value& value = data["value"];
    if (value["propRefValue"] || field.text == "VARIANT_PROPERTIES" || field.text == "HYPERLINK") {
      return;
    }
    const Slot slot = slot_of(field);
    if (const Value& style = value["fontStyleValue"]) {
      bound.add("fontStyle", variable(style["asString"]))
          .add("fontWeight", variable(style["asFloat"]));
      if (style["asVariations"]["value"]) bound.add("the axes of a font", Value::object());
    } else if (Value alias = variable(data)) {
      group_in(bound, slot.group).add(slot.name, std::move(alias));
    } else if (value["expressionValue"] || value["mapValue"] || value["keyframeTrackIdValue"] ||
               value["keyframeTrackParameterValue"]) {
      // Under a name that the API lacks, it is noted as not drawn.
      bound.add(field.text, Value::object());
    } else if (slot.name != field.text || !slot.group.empty()) {
      // An override has detached the variable.
      group_in(bound, slot.group).add(slot.name, Value::object());
    }
  });
  return bound;
}

Value Translator::variant_properties(const Pile& node) const {
  Value properties = Value::object();
  for_each_consumption(node, [&](const Value& field, const Value& data) {
    if (field.text != "VARIANT_PROPERTIES") return;
    const Value& map = data["value"]["expressionValue"]["expressionArguments"].at(0);
    for (const Value& entry : map["value"]["mapValue"]["values"].items) {
      properties.add(
          entry["key"].text,
          Value::object()
              .add("type", Value::of_text("VARIANT"))
              .add("boundVariables", Value::object().add("value", variable(entry["value"]))));
    }
  });
  return Value::object().add("componentProperties", std::move(properties));
}

Value Translator::modes(const Pile& node) const {
  Value chosen = Value::object();
  for (const Value& entry : node["variableModeBySetMap"]["entries"].items) {
    chosen.add(canvas.id_in(entry["variableSetID"]), entry["variableModeID"]);
  }
  return chosen;
}

}  // namespace steadylight::design::fig
