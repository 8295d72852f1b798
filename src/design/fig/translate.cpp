#include "design/fig/translate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "geometry/angles.h"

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
    {"bordersTakeSpace", "strokesIncludedInLayout"},
    {"sectionContentsHidden", "sectionContentsHidden"},
    {"variableWidthPoints", "variableWidthPoints"},
    {"transformModifiers", "transformModifiers"},
    {"scrollBehavior", "scrollBehavior"},
    {"scrollDirection", "overflowDirection"},
});

void add_plain_fields(const Pile& node, Value& layer) {
  static const std::unordered_map<std::string_view, std::string_view> names(kPlainFields.begin(),
                                                                            kPlainFields.end());
  for (const Value* part : node.parts) {
    for (const Value& field : part->items) {
      const auto name = names.find(field.key);
      if (name != names.end() && !layer[name->second]) layer.add(name->second, field);
    }
  }
}

template <typename... Items>
Value array_of(Items&&... items) {
  Value array = Value::array();
  array.items.reserve(sizeof...(items));
  (array.items.push_back(std::forward<Items>(items)), ...);
  return array;
}

Value matrix_rows(const Value& m) {
  return array_of(array_of(m["m00"], m["m01"], m["m02"]), array_of(m["m10"], m["m11"], m["m12"]));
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
  return array_of(handle({start, 0.5F}), handle({1, 0.5F}), handle({start, 1}));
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
      .add("maxHeight", node["maxSize"]["value"]["y"])
      .add("targetAspectRatio", node["targetAspectRatio"]["value"]);
  const auto or_zero = [&](std::string_view name) { return Value::of_number(node[name].number()); };
  if (node["rectangleCornerRadiiIndependent"].flag()) {
    layer.add("rectangleCornerRadii", array_of(or_zero("rectangleTopLeftCornerRadius"),
                                               or_zero("rectangleTopRightCornerRadius"),
                                               or_zero("rectangleBottomRightCornerRadius"),
                                               or_zero("rectangleBottomLeftCornerRadius")));
  }
}

/// In degrees: corners that are sharper are bevelled.
float miter_angle(float limit) {
  return 2 * angle_of({std::sqrt(limit * limit - 1), 1});
}

void add_stroke(const Pile& node, Value& layer) {
  if (node["strokePaints"].items.empty()) return;
  if (const float limit = node["miterLimit"].number(4); limit != 4 && limit >= 1) {
    layer.add("strokeMiterAngle", Value::of_number(miter_angle(limit)));
  }
  constexpr std::array<std::array<std::string_view, 3>, 4> kSides{
      {{"left", "borderLeftWeight", "borderLeftHidden"},
       {"top", "borderTopWeight", "borderTopHidden"},
       {"right", "borderRightWeight", "borderRightHidden"},
       {"bottom", "borderBottomWeight", "borderBottomHidden"}}};
  const bool is_independent = node["borderStrokeWeightsIndependent"].flag();
  const auto is_hidden = [&](const auto& side) { return node[side[2]].flag(); };
  if (!is_independent && std::ranges::none_of(kSides, is_hidden)) return;
  Value weights = Value::object();
  for (const auto& side : kSides) {
    if (!is_hidden(side)) weights.add(side[0], node[is_independent ? side[1] : "strokeWeight"]);
  }
  layer.add("individualStrokeWeights", std::move(weights));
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
        change.add(
            "transition",
            Value::object()
                .add("type", Value::of_text(action["transitionType"].choose<std::string_view>(
                                 {{"MAGIC_MOVE", "SMART_ANIMATE"}}, action["transitionType"].text)))
                .add("easing", easing(action))
                .add("duration", action["transitionDuration"]));
      }
      reactions.items.push_back(Value::object().add("action", std::move(change)));
    }
  }
  return reactions;
}

}  // namespace

Value Translator::number_as_key(const Value& number) const {
  return texts.keep(fmt::format("{}", number.scalar));
}

Value Translator::paint(const Value& source) const {
  Value result = with_variables(source);
  if (source["type"].text.starts_with("GRADIENT_")) {
    Value stops = Value::array();
    const Value& bound = source["stopsVar"];
    for (const Value& stop : (bound.items.empty() ? source["stops"] : bound).items) {
      stops.items.push_back(with_variables(stop));
    }
    result.add("gradientStops", std::move(stops))
        .add("gradientHandlePositions", gradient_handles(source));
  } else if (source["type"].text == "IMAGE") {
    result.add("imageRef", texts.keep(hexadecimal(source["image"]["hash"].text)))
        .add("scaleMode", source["imageScaleMode"])
        .add("scalingFactor", source["scale"])
        .add("imageTransform", matrix_rows(source["transform"]))
        .add("gifRef", source["animatedImage"]["hash"])
        .add("filters", source[source["paintFilter"] ? "paintFilter" : "filterColorAdjust"]);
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

void Translator::add_paints(const Pile& node, Value& layer) const {
  Value effects = Value::array();
  for (const Value& effect : node["effects"].items) effects.items.push_back(with_variables(effect));
  Value region_fills = Value::object();
  for (const Value& entry : node["vectorData"]["styleOverrideTable"].items) {
    region_fills.add(number_as_key(entry["styleID"]).text,
                     Value::object().add("fills", paints(entry["fillPaints"])));
  }
  layer.add("fills", paints(node["fillPaints"]))
      .add("background", paints(node["backgroundPaints"]))
      .add("strokes", paints(node["strokePaints"]))
      .add("effects", std::move(effects))
      .add("fillOverrideTable", std::move(region_fills));
}

Value Translator::layer(const Record& record, std::string_view id, const Pile& node,
                        const Value& parent) const {
  constexpr std::size_t kUsualMembers = 40;
  Value result = Value::object();
  result.items.reserve(kUsualMembers);
  result.add("id", Value::of_text(id)).add("type", Value::of_text(record.type));
  add_plain_fields(node, result);
  add_box(record, node, result);
  add_stroke(node, result);
  add_paints(node, result);
  add_grid(node, parent, result);
  if (record.type == "TEXT") {
    add_text(node, result);
  } else {
    result.add("fillGeometry", paths(node["fillGeometry"]))
        .add("strokeGeometry", paths(node["strokeGeometry"]));
  }
  return std::move(result)
      .add("explicitVariableModes", modes(node))
      .add("undrawn", undrawn_features(node))
      .add("boundVariables", bound_variables(node))
      .add("sharedPluginData", plugin_data(node["pluginData"]))
      .add("interactions", variant_changes(node["prototypeInteractions"]));
}

}  // namespace steadylight::design::fig
