#include <algorithm>

#include "design/figma/layer.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

constexpr Bezier kEaseIn{{0.42F, 0}, {1, 1}};
constexpr Bezier kEaseOut{{0, 0}, {0.58F, 1}};
constexpr Bezier kEaseInOut{{0.42F, 0}, {0.58F, 1}};

/// The JSON that DesignCompose's plug-in has stored under `key`, or null.
Json plugin_data(const Value& layer, std::string_view key, Node& node) {
  const std::string_view text = layer["sharedPluginData"]["designcompose"][key].text;
  if (text.empty() || text == "[]") return {};
  Result<Json> json = parse_json(text);
  if (!json) note_undrawn(node, fmt::format("the plug-in data '{}', which is no JSON", key));
  return json ? std::move(*json) : Json();
}

int read_count(const Value& count) {
  return std::max(0, static_cast<int>(count.number()));
}

Meter read_meter_kind(MeterKind kind, const Value& data) {
  Meter meter{.kind = kind,
              .step = data["discrete"].flag() ? data["discreteValue"].number() : 0,
              .corner_radius = data["cornerRadius"].number(),
              .vertical = data["vertical"].flag()};
  if (kind == MeterKind::Rotation || kind == MeterKind::Arc) {
    // The plug-in's angles run anticlockwise.
    meter.start = -data["start"].number();
    meter.end = -data["end"].number();
  } else {
    meter.start = data[meter.vertical ? "startY" : "startX"].number();
    meter.end = data[meter.vertical ? "endY" : "endX"].number();
  }
  return meter;
}

void read_meter(const Value& meter, Node& node) {
  for (const Value& data : meter.items) {
    using enum MeterKind;
    const auto kind =
        Value::of_text(data.key).choose<std::optional<MeterKind>>({{"rotationData", Rotation},
                                                                   {"arcData", Arc},
                                                                   {"progressBarData", Bar},
                                                                   {"progressMarkerData", Marker},
                                                                   {"progressVectorData", Vector}},
                                                                  std::nullopt);
    if (!kind || !data["enabled"].flag()) continue;
    node.meter = read_meter_kind(*kind, data);
    if (kind != Vector || data["paths"].items.empty()) continue;
    node.geometry.stroke_outlines.clear();
    node.geometry.centre_lines.clear();
    for (const Value& path : data["paths"].items) {
      node.geometry.centre_lines.push_back(read_path(path));
    }
  }
}

Grid read_list_grid(std::string_view type, const Value& data, Layout& layout) {
  Grid grid{.of_columns = type.ends_with("Columns"),
            .tracks = type.starts_with("fixed") ? std::max(1, read_count(data["columnsRows"])) : 0,
            .least_track_size = data["adaptiveMinSize"].number()};
  layout.gap = data[grid.of_columns ? "horizontalSpacing" : "verticalSpacing"].number();
  layout.line_gap = data[grid.of_columns ? "verticalSpacing" : "horizontalSpacing"].number();
  for (const Value& span : data["spanContent"].items) {
    const std::string_view name = span["nodeName"].text;
    grid.spans.push_back({std::string(name), parse_variant_name(name),
                          span["maxSpan"].flag() ? 0 : std::max(1, read_count(span["span"]))});
  }
  return grid;
}

void read_list(const Value& data, Node& node) {
  if (!data) return;
  ListSettings& list = node.list.emplace();
  if (data["limitContent"].flag()) {
    list.max_children = read_count(data["limitContentData"]["maxNumItems"]);
    list.overflow_view = data["limitContentData"]["overflowNodeId"].text;
  }
  const std::string_view type = data["layout"].text;
  if (type.ends_with("Columns") || type.ends_with("Rows")) {
    list.grid = read_list_grid(type, data["gridLayoutData"], node.layout);
    return;
  }
  const Value& stack = data["autoLayoutData"];
  node.layout.direction = type == "vertical" ? Direction::Column : Direction::Row;
  node.layout.gap = stack["itemSpacing"].number();
  if (stack["spaceBetween"].flag()) node.layout.justify_content = Distribute::Between;
}

void read_shader(const Value& layer, std::string_view key, Paints& paints, Node& node) {
  const Json shader = plugin_data(layer, key, node);
  if (!shader.root) return;
  note_undrawn(node, key == "shader" ? "a shader fill" : "a shader stroke");
  if (const Value& fallback = shader.root["shaderFallbackColor"]) {
    paints = {Paint{Bound<Color>{read_color(fallback)}}};
  }
}

std::variant<Spring, Bezier> read_easing(const Value& easing) {
  const Value& curve = easing["easingFunctionCubicBezier"];
  const Value& spring = easing["easingFunctionSpring"];
  return easing["type"].choose<std::variant<Spring, Bezier>>(
      {{"EASE_IN", kEaseIn},
       {"EASE_OUT", kEaseOut},
       {"EASE_IN_AND_OUT", kEaseInOut},
       {"EASE_IN_BACK", Bezier{{0.3F, -0.05F}, {0.7F, -0.5F}}},
       {"EASE_OUT_BACK", Bezier{{0.45F, 1.45F}, {0.8F, 1}}},
       {"EASE_IN_AND_OUT_BACK", Bezier{{0.7F, -0.4F}, {0.4F, 1.4F}}},
       {"CUSTOM_CUBIC_BEZIER", Bezier{{curve["x1"].number(), curve["y1"].number()},
                                      {curve["x2"].number(1), curve["y2"].number(1)}}},
       {"GENTLE", Spring{1, 100, 15}},
       {"QUICK", Spring{1, 300, 20}},
       {"BOUNCY", Spring{1, 600, 15}},
       {"SLOW", Spring{1, 80, 20}},
       {"CUSTOM_SPRING", Spring{spring["mass"].number(1), spring["stiffness"].number(100),
                                spring["damping"].number(15)}}},
      Bezier());
}

float read_seconds(const Value& duration) {
  return duration["secs"].number() + tame(duration["nanos"].scalar * 1e-9);
}

/// The settings of DesignCompose's animation plug-in.
void read_animation(const Value& data, Node& node) {
  if (data["override"].text == "DisableAnimations") node.animation = AnimationSpec{{Bezier()}};
  const Value& spec = data["spec"];
  if (!spec || (data["override"] && data["override"].text != "Custom")) return;
  const Value& smooth = spec["animation"]["Smooth"];
  const Value& curve = smooth["easing"]["Bezier"];
  const Bezier custom{{curve["p0"].number(), curve["p1"].number()},
                      {curve["p2"].number(1), curve["p3"].number(1)}};
  const auto easing = smooth["easing"].choose<Bezier>(
      {{"EaseIn", kEaseIn}, {"EaseOut", kEaseOut}, {"EaseInOut", kEaseInOut}}, custom);
  AnimationSpec& result = node.animation.emplace();
  result.transition = {easing, read_seconds(smooth["duration"]),
                       read_seconds(spec["initial_delay"])};
  const Value& stepped = spec["animation"]["KeyFrame"];
  for (const Value& step : stepped["steps"].items) {
    result.steps.push_back({step["value"].number(), read_seconds(step["duration"])});
  }
  const Value& repeat = (stepped ? stepped : smooth)["repeat_type"];
  result.repeats =
      repeat.text == "LoopForever" ? AnimationSpec::kForever : read_count(repeat["Repeat"]);
  result.interrupted_at = spec["interrupt_type"].choose<std::optional<float>>(
      {{"ResetToStart", 0.0F}, {"Complete", 1.0F}}, std::nullopt);
  if (!data["customKeyframeData"].items.empty() || !spec["custom_keyframe_data"].items.empty()) {
    note_undrawn(node, "the keyframes of an animation");
  }
}

void read_action(const Value& action, Node& node) {
  if (action["navigation"].text != "CHANGE_TO") return;
  const Value& transition = action["transition"];
  if (transition["type"] && transition["type"].text != "SMART_ANIMATE") {
    note_undrawn(node, fmt::format("a transition of type {} (it plays as smart animate)",
                                   transition["type"].text));
  }
  // Figma allows ten seconds at most. Its API is documented in milliseconds and seen in seconds.
  const float duration = transition["duration"].number();
  node.variant_changes.push_back(
      {std::string(action["destinationId"].text),
       {read_easing(transition["easing"]), duration > 10 ? duration / 1000 : duration}});
}

void read_reactions(const Value& reactions, Node& node) {
  for (const Value& reaction : reactions.items) {
    for (const Value& action : reaction["actions"].items) read_action(action, node);
    if (!reaction["actions"]) read_action(reaction["action"], node);
  }
}

}  // namespace

void read_behavior(const Value& layer, Node& node) {
  read_reactions(layer["interactions"], node);
  if (!layer["sharedPluginData"]) return;
  if (node.variant_changes.empty()) {
    read_reactions(plugin_data(layer, "vsw-reactions", node).root, node);
  }
  read_meter(plugin_data(layer, "vsw-meter-data", node).root, node);
  read_list(plugin_data(layer, "vsw-extended-auto-layout", node).root, node);
  read_shader(layer, "shader", node.style.fills, node);
  read_shader(layer, "strokeShader", node.style.stroke.paints, node);
  read_animation(plugin_data(layer, "squoosh", node).root, node);
  if (const Json limit = plugin_data(layer, "vsw-extended-text-layout", node);
      limit.root && node.text) {
    node.text->max_lines = read_count(limit.root["lineCount"]);
    node.text->ellipsis = limit.root["ellipsize"].flag();
  }
}

}  // namespace steadylight::design::figma
