#include "design/fig/translate.h"

#include <array>

namespace steadylight::design::fig {
namespace {

/// From the file's name to the API's, for fields that differ in nothing else.
constexpr auto kPlainFields = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"name", "name"},
    {"visible", "visible"},
    {"opacity", "opacity"},
    {"blendMode", "blendMode"},
    {"size", "size"},
    {"mask", "isMask"},
    {"maskIsOutline", "isMaskOutline"},
    {"maskType", "maskType"},
    {"cornerRadius", "cornerRadius"},
    {"cornerSmoothing", "cornerSmoothing"},
    {"arcData", "arcData"},
    {"strokeWeight", "strokeWeight"},
    {"strokeAlign", "strokeAlign"},
    {"strokeCap", "strokeCap"},
    {"strokeJoin", "strokeJoin"},
    {"dashPattern", "strokeDashes"},
    {"stackMode", "layoutMode"},
    {"stackWrap", "layoutWrap"},
    {"stackSpacing", "itemSpacing"},
    {"stackCounterSpacing", "counterAxisSpacing"},
    {"stackHorizontalPadding", "paddingLeft"},
    {"stackVerticalPadding", "paddingTop"},
    {"stackPaddingRight", "paddingRight"},
    {"stackPaddingBottom", "paddingBottom"},
    {"stackPrimarySizing", "primaryAxisSizingMode"},
    {"stackCounterSizing", "counterAxisSizingMode"},
    {"stackPrimaryAlignItems", "primaryAxisAlignItems"},
    {"stackCounterAlignItems", "counterAxisAlignItems"},
    {"stackCounterAlignContent", "counterAxisAlignContent"},
    {"stackChildPrimaryGrow", "layoutGrow"},
    {"stackChildAlignSelf", "layoutAlign"},
    {"stackPositioning", "layoutPositioning"},
    {"stackReverseZIndex", "itemReverseZIndex"},
});

Value array_of(std::initializer_list<Value> items) {
  return {.kind = Value::Kind::Array, .items = items};
}

Value matrix_rows(const Value& m) {
  return array_of(
      {array_of({m["m00"], m["m01"], m["m02"]}), array_of({m["m10"], m["m11"], m["m12"]})});
}

/// The file maps the node's unit square to the gradient's, whose centre is (0.5, 0.5).
Value gradient_handles(const Value& paint) {
  const Transform to_node =
      figma::read_matrix(matrix_rows(paint["transform"])).inverse().value_or(Transform());
  const float start = paint["type"].text == "GRADIENT_LINEAR" ? 0 : 0.5F;
  const auto handle = [&](Point at) {
    const Point mapped = to_node.map(at);
    return Value::object()
        .add("x", Value::of_number(mapped.x))
        .add("y", Value::of_number(mapped.y));
  };
  return array_of({handle({start, 0.5F}), handle({1, 0.5F}), handle({start, 1})});
}

std::string hexadecimal(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<std::uint8_t>(byte));
  return text;
}

Value constraint(const Value& rule) {
  return Value::of_text(rule.choose<std::string_view>(
      {{"MAX", "RIGHT"}, {"FIXED_MAX", "RIGHT"}, {"STRETCH", "LEFT_RIGHT"}}, rule.text));
}

void add_box(const Record& record, const Pile& node, Value& layer) {
  const bool is_frame =
      record.type == "FRAME" || record.type == "INSTANCE" || record.type.starts_with("COMPONENT");
  layer.add("relativeTransform", matrix_rows(node["transform"]))
      .add("clipsContent", Value::of_flag(is_frame && !node["frameMaskDisabled"].flag()))
      .add("counterAxisSizingMode", Value::of_text("FIXED"))
      .add("constraints", Value::object()
                              .add("horizontal", constraint(node["horizontalConstraint"]))
                              .add("vertical", constraint(node["verticalConstraint"])))
      .add("minWidth", node["minSize"]["value"]["x"])
      .add("minHeight", node["minSize"]["value"]["y"])
      .add("maxWidth", node["maxSize"]["value"]["x"])
      .add("maxHeight", node["maxSize"]["value"]["y"]);
  const auto or_zero = [&](std::string_view name) { return Value::of_number(node[name].number()); };
  if (node["rectangleCornerRadiiIndependent"].flag()) {
    layer.add("rectangleCornerRadii", array_of({or_zero("rectangleTopLeftCornerRadius"),
                                                or_zero("rectangleTopRightCornerRadius"),
                                                or_zero("rectangleBottomRightCornerRadius"),
                                                or_zero("rectangleBottomLeftCornerRadius")}));
  }
  if (node["borderStrokeWeightsIndependent"].flag()) {
    layer.add("individualStrokeWeights", Value::object()
                                             .add("left", node["borderLeftWeight"])
                                             .add("top", node["borderTopWeight"])
                                             .add("right", node["borderRightWeight"])
                                             .add("bottom", node["borderBottomWeight"]));
  }
}

Value plugin_data(const Value& entries) {
  constexpr std::string_view kPrefix = "designcompose-";
  Value ours = Value::object();
  for (const Value& entry : entries.items) {
    const std::string_view key = entry["key"].text;
    if (entry["pluginID"].text.empty() && key.starts_with(kPrefix)) {
      ours.add(key.substr(kPrefix.size()), entry["value"]);
    }
  }
  return ours.items.empty() ? Value() : Value::object().add("designcompose", std::move(ours));
}

Value easing(const Value& action) {
  const std::string_view type =
      action["easingType"].choose<std::string_view>({{"IN_CUBIC", "EASE_IN"},
                                                     {"INOUT_CUBIC", "EASE_IN_AND_OUT"},
                                                     {"LINEAR", "LINEAR"},
                                                     {"IN_BACK_CUBIC", "EASE_IN_BACK"},
                                                     {"OUT_BACK_CUBIC", "EASE_OUT_BACK"},
                                                     {"INOUT_BACK_CUBIC", "EASE_IN_AND_OUT_BACK"},
                                                     {"CUSTOM_CUBIC", "CUSTOM_CUBIC_BEZIER"},
                                                     {"SPRING", "GENTLE"},
                                                     {"GENTLE_SPRING", "GENTLE"},
                                                     {"SPRING_PRESET_ONE", "QUICK"},
                                                     {"SPRING_PRESET_TWO", "BOUNCY"},
                                                     {"SPRING_PRESET_THREE", "SLOW"},
                                                     {"CUSTOM_SPRING", "CUSTOM_SPRING"}},
                                                    "EASE_OUT");
  const auto named = [&](std::initializer_list<std::string_view> names) {
    Value object = Value::object();
    std::size_t index = 0;
    for (const std::string_view name : names)
      object.add(name, action["easingFunction"].at(index++));
    return object;
  };
  return Value::object()
      .add("type", Value::of_text(type))
      .add("easingFunctionCubicBezier", named({"x1", "y1", "x2", "y2"}))
      .add("easingFunctionSpring", named({"mass", "stiffness", "damping"}));
}

Value variant_changes(const Value& interactions) {
  Value reactions = Value::array();
  for (const Value& interaction : interactions.items) {
    for (const Value& action : interaction["actions"].items) {
      if (interaction["isDeleted"].flag() || action["navigationType"].text != "SWAP_STATE")
        continue;
      Value change = Value::object()
                         .add("navigation", Value::of_text("CHANGE_TO"))
                         .add("destinationId", action["transitionNodeID"]);
      if (action["transitionType"] && action["transitionType"].text != "INSTANT_TRANSITION") {
        change.add("transition", Value::object()
                                     .add("easing", easing(action))
                                     .add("duration", action["transitionDuration"]));
      }
      reactions.items.push_back(Value::object().add("action", std::move(change)));
    }
  }
  return reactions;
}

}  // namespace

const Value& Pile::operator[](std::string_view name) const {
  for (const Value* part : parts) {
    if (const Value& field = (*part)[name]) return field;
  }
  return figma::kNull;
}

Value Translator::number_as_key(const Value& number) const {
  return texts.keep(fmt::format("{}", number.scalar));
}

Value Translator::variable(const Value& data) const {
  const std::string_view id = canvas.id_in(data["value"]["alias"]);
  return id.empty() ? Value() : Value::object().add("id", Value::of_text(id));
}

Value Translator::with_bound_color(Value holder) const {
  if (Value bound = variable(holder["colorVar"])) {
    holder.add("boundVariables", Value::object().add("color", std::move(bound)));
  }
  return holder;
}

Value Translator::paint(const Value& source) const {
  Value result = with_bound_color(source);
  if (source["type"].text.starts_with("GRADIENT_")) {
    Value stops = Value::array();
    const Value& bound = source["stopsVar"];
    for (const Value& stop : (bound.items.empty() ? source["stops"] : bound).items) {
      stops.items.push_back(with_bound_color(stop));
    }
    result.add("gradientStops", std::move(stops))
        .add("gradientHandlePositions", gradient_handles(source));
  } else if (source["type"].text == "IMAGE") {
    result.add("imageRef", texts.keep(hexadecimal(source["image"]["hash"].text)))
        .add("scaleMode", source["imageScaleMode"])
        .add("scalingFactor", source["scale"])
        .add("imageTransform", matrix_rows(source["transform"]))
        .add("filters", source["paintFilter"]);
  }
  return result;
}

Value Translator::paints(const Value& sources) const {
  if (!sources) return {};
  Value result = Value::array();
  for (const Value& source : sources.items) result.items.push_back(paint(source));
  return result;
}

Value Translator::paths(const Value& sources) const {
  Value result = Value::array();
  for (const Value& source : sources.items) {
    result.items.push_back(
        Value::object()
            .add("path", {Value::Kind::Bytes, 0, canvas.blob(source["commandsBlob"])})
            .add("windingRule", source["windingRule"])
            .add("overrideID", source["styleID"]));
  }
  return result;
}

Value Translator::bound_variables(const Pile& node) const {
  Value bound = Value::object();
  Value radii = Value::object();
  for (const Value* part : node.parts) {
    for (const std::string_view map : {"parameterConsumptionMap", "variableConsumptionMap"}) {
      for (const Value& entry : (*part)[map]["entries"].items) {
        const Value& field = entry["variableField"];
        const std::string_view name = field.choose<std::string_view>({{"VISIBLE", "visible"},
                                                                      {"OPACITY", "opacity"},
                                                                      {"TEXT_DATA", "characters"},
                                                                      {"FONT_SIZE", "fontSize"}},
                                                                     "");
        if (!name.empty()) bound.add(name, variable(entry["variableData"]));
        if (field.text.ends_with("_RADIUS")) radii.add(field.text, variable(entry["variableData"]));
      }
    }
  }
  return std::move(bound).add("rectangleCornerRadii", std::move(radii));
}

void Translator::add_paints(const Pile& node, Value& layer) const {
  Value effects = Value::array();
  for (const Value& effect : node["effects"].items)
    effects.items.push_back(with_bound_color(effect));
  Value region_fills = Value::object();
  for (const Value& entry : node["vectorData"]["styleOverrideTable"].items) {
    region_fills.add(number_as_key(entry["styleID"]).text,
                     Value::object().add("fills", paints(entry["fillPaints"])));
  }
  layer.add("fills", paints(node["fillPaints"]))
      .add("strokes", paints(node["strokePaints"]))
      .add("effects", std::move(effects))
      .add("fillOverrideTable", std::move(region_fills));
}

Value Translator::layer(const Record& record, std::string_view id, const Pile& node) const {
  Value result =
      Value::object().add("id", Value::of_text(id)).add("type", Value::of_text(record.type));
  for (const auto& [from, to] : kPlainFields) result.add(to, node[from]);
  add_box(record, node, result);
  add_paints(node, result);
  if (record.type == "TEXT") {
    add_text(node, result);
  } else {
    result.add("fillGeometry", paths(node["fillGeometry"]))
        .add("strokeGeometry", paths(node["strokeGeometry"]));
  }
  Value modes = Value::object();
  for (const Value& entry : node["variableModeBySetMap"]["entries"].items) {
    modes.add(canvas.id_in(entry["variableSetID"]), entry["variableModeID"]);
  }
  return std::move(result)
      .add("explicitVariableModes", std::move(modes))
      .add("boundVariables", bound_variables(node))
      .add("sharedPluginData", plugin_data(node["pluginData"]))
      .add("interactions", variant_changes(node["prototypeInteractions"]));
}

}  // namespace steadylight::design::fig
