#include <algorithm>

#include "design/dcf/decode.h"
#include "design/reading.h"
#include "geometry/angles.h"

namespace steadylight::design::dcf {
namespace {

/// The file's angles run anticlockwise.
Meter decode_turning_meter(MeterKind kind, const Message& data) {
  return {.kind = kind,
          .start = -data.number(2),
          .end = -data.number(3),
          .step = data.integer(4) ? data.number(5) : 0,
          .corner_radius = data.number(6)};
}

Meter decode_straight_meter(MeterKind kind, const Message& data) {
  Meter meter{
      .kind = kind, .step = data.integer(2) ? data.number(3) : 0, .vertical = data.integer(4) != 0};
  if (kind == MeterKind::Bar) {
    meter.start = data.number(meter.vertical ? 8 : 7);
    meter.end = data.number(meter.vertical ? 6 : 5);
  } else if (kind == MeterKind::Marker) {
    meter.start = data.number(meter.vertical ? 7 : 5);
    meter.end = data.number(meter.vertical ? 8 : 6);
  }
  return meter;
}

void apply_meter(const Message& data, Node& node) {
  if (data[1].integer(1)) node.meter = decode_turning_meter(MeterKind::Rotation, data[1]);
  if (data[2].integer(1)) node.meter = decode_turning_meter(MeterKind::Arc, data[2]);
  if (data[3].integer(1)) node.meter = decode_straight_meter(MeterKind::Bar, data[3]);
  if (data[4].integer(1)) node.meter = decode_straight_meter(MeterKind::Marker, data[4]);
  if (data[5].integer(1)) node.meter = decode_straight_meter(MeterKind::Vector, data[5]);
}

std::optional<Grid> decode_grid(const Message& style) {
  enum Type { FixedColumns = 1, FixedRows, AutoColumns, AutoRows };
  const int type = style.integer(26);
  if (type < FixedColumns || type > AutoRows) return std::nullopt;
  Grid grid{.of_columns = type == FixedColumns || type == AutoColumns,
            .tracks = type <= FixedRows ? std::max(1, style.integer(27)) : 0,
            .least_track_size = tame(style.integer(28))};
  for (const Message& source : style.all(29)) {
    GridSpan span{.node_name = std::string(source.text(1)),
                  .tracks = source.integer(4) ? 0 : std::max(1, source.integer(3))};
    for (const Message& entry : source.all(2)) {
      span.variant.emplace(entry.text(1), entry.text(2));
    }
    grid.spans.push_back(std::move(span));
  }
  return grid;
}

Bezier decode_bezier(const Message& curve) {
  return {{curve.number(1), curve.number(2)}, {curve.number(3), curve.number(4)}};
}

Bezier decode_curve(const Message& curve) {
  return curve.has(2) ? decode_bezier(curve[2]) : Bezier();
}

float decode_seconds(const Message& duration) {
  return tame(duration.integer(1) + duration.integer(2) * 1e-9);
}

Keyframe::Value decode_key_value(const Message& value) {
  if (const Message radii = value[2]; value.has(2)) {
    return std::array{radii.number(1), radii.number(2), radii.number(3), radii.number(4)};
  }
  if (value.has(3)) return decode_color(value[3]);
  if (value.has(4)) {
    std::vector<GradientStop> stops;
    for (const Message& stop : value[4].all(1)) {
      stops.push_back({stop.number(1), {decode_color(stop[2])}});
    }
    return stops;
  }
  if (const Message arc = value[5]; value.has(5)) {
    return Arc{.start = arc.number(1) * kDegreesPerRadian,
               .sweep = (arc.number(2) - arc.number(1)) * kDegreesPerRadian,
               .inner_ratio = arc.number(3)};
  }
  return value.number(1);
}

/// The key is "LAYER-PROPERTY", and only the layer's name may hold another "-".
Timeline decode_timeline(std::string_view key, const Message& source) {
  const std::size_t dash = key.rfind('-');
  Timeline timeline{.layer = std::string(key.substr(0, dash)),
                    .property = std::string(key.substr(dash + 1)),
                    .last_easing = decode_curve(source[1])};
  for (const Message& frame : source.all(2)) {
    timeline.keyframes.push_back(
        {frame.number(1), decode_key_value(frame[2]), decode_curve(frame[3])});
  }
  return timeline;
}

bool is_animated_property(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"x", "y", "width", "height", "opacity", "rotation", "cornerRadius", "topLeftRadius",
       "topRightRadius", "bottomRightRadius", "bottomLeftRadius", "strokeWeight", "arcData"});
  return name.starts_with("fills.") || name.starts_with("strokes.") ||
         std::ranges::find(kNames, name) != kNames.end();
}

AnimationSpec decode_animation(const Message& spec, Node& node) {
  const Message smooth = spec[2][1];
  const Message stepped = spec[2][2];
  AnimationSpec result{
      {decode_curve(smooth[3]), decode_seconds(smooth[1]), decode_seconds(spec[1])}};
  for (const Message& step : stepped.all(1)) {
    result.steps.push_back({step.number(1), decode_seconds(step[2])});
  }
  const Message repeat = (spec[2].has(2) ? stepped : smooth)[2];
  result.repeats = repeat.has(3) ? AnimationSpec::kForever : repeat.integer(2);
  const Message stop = spec[3];
  if (stop.has(1)) result.interrupted_at = 0;
  if (stop.has(2)) result.interrupted_at = 1;
  if (stop.has(3)) result.interrupted_at = std::clamp(stop.number(3), 0.0F, 1.0F);
  for (const Message& entry : spec.all(4)) {
    const Timeline& added = result.timelines.emplace_back(decode_timeline(entry.text(1), entry[2]));
    if (is_animated_property(added.property)) continue;
    note_undrawn(node, fmt::format("the keyframes of '{}'", entry.text(1)));
  }
  return result;
}

/// Every kind of transition has the same timing, and we play each as "smart animate".
Transition decode_transition(const Message& kinds) {
  constexpr int kKinds = 8;
  for (int kind = 1; kind <= kKinds; ++kind) {
    if (!kinds.has(kind)) continue;
    const Message easing = kinds[kind][1];
    const Message spring = easing[2];
    if (easing.has(2)) return {Spring{spring.number(1, 1), spring.number(2), spring.number(3)}};
    return {decode_bezier(easing[1]), kinds[kind].number(2)};
  }
  return {Bezier()};
}

}  // namespace

void apply_behavior(const Message& style, Node& node) {
  apply_meter(style[39], node);
  if (std::optional<Grid> grid = decode_grid(style); grid || style.has(31)) {
    node.list = {std::max(0, style.integer(31)), std::string(style.text(32)), std::move(grid)};
  }
  if (style[46].has(2)) node.animation = AnimationSpec{{Bezier()}};
  if (style[46].has(3)) node.animation = decode_animation(style[46][3], node);
}

std::vector<VariantChange> decode_variant_changes(const std::vector<Message>& reactions) {
  constexpr int kChangeTo = 5;
  std::vector<VariantChange> changes;
  for (const Message& reaction : reactions) {
    const Message action = reaction[1][4];
    if (action.integer(2) != kChangeTo) continue;
    changes.push_back({std::string(action.text(1)), decode_transition(action[3])});
  }
  return changes;
}

}  // namespace steadylight::design::dcf
