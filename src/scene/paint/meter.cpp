#include "scene/paint/meter.h"

#include <algorithm>
#include <cmath>

namespace steadylight::scene {
namespace {

/// Rounds towards zero.
float stepped(float value, float step) {
  // Keeps a value that is a whole number of steps, but for float rounding, from dropping by one.
  constexpr float kSlack = 1e-4F;
  return step > 0 ? std::trunc(value / step + std::copysign(kSlack, value)) * step : value;
}

float share_of(float percent, float step) {
  return std::min(stepped(percent, step) / 100, 1.0F);
}

Transform about(Point pivot, const Transform& transform) {
  return Transform::translate(pivot) * transform * Transform::translate(-pivot);
}

bool has_shape(const LiveNode& node, design::ShapeKind kind) {
  return !node.source->text && !node.is_replaced && node.source->geometry.kind == kind;
}

void move_marker(Size track, bool vertical, float share, Pose& pose) {
  const Point centre = pose.placement.map(pose.body.centre());
  const Point shift = vertical ? Point{0, (1 - share) * track.height - centre.y}
                               : Point{share * track.width - centre.x, 0};
  pose.placement = Transform::translate(shift) * pose.placement;
}

void sweep_arc(float start, float sweep, Pose& pose) {
  pose.arc.start = start;
  pose.arc.sweep = sweep;
  pose.builds_arc = true;
}

/// A designed bar grows within its parent, not within its own box.
void grow_designed_bar(const design::Meter& meter, Size track, float share, Pose& pose) {
  const float length = std::lerp(meter.start, meter.vertical ? track.height : track.width, share);
  if (meter.vertical) {
    pose.body.bottom = track.height - pose.placement.ty;
    pose.body.top = pose.body.bottom - length;
  } else {
    pose.body.right = length;
  }
  pose.paint_box = pose.body;
}

void apply_designed(const LiveNode& node, const design::Meter& meter, float value, Pose& pose) {
  const Size track = node.role == Role::Root ? Size{meter.end, meter.end} : node.parent->look.size;
  const float share = share_of(value, meter.step);
  const float turn = value / 100 * (meter.end - meter.start);
  switch (meter.kind) {
    case design::MeterKind::Rotation: {
      const Point centre = pose.body.centre();
      pose.placement = Transform::translate(pose.placement.map(centre) - centre) *
                       about(centre, Transform::rotate(stepped(meter.start + turn, meter.step)));
      break;
    }
    case design::MeterKind::Arc:
      if (!has_shape(node, design::ShapeKind::Ellipse)) break;
      sweep_arc(meter.start, stepped(turn, meter.step), pose);
      pose.arc.corner_radius = meter.corner_radius;
      break;
    case design::MeterKind::Bar:
      if (has_shape(node, design::ShapeKind::Box)) grow_designed_bar(meter, track, share, pose);
      break;
    case design::MeterKind::Marker:
      move_marker(track, meter.vertical, share, pose);
      break;
    case design::MeterKind::Vector:
      pose.traced = share;
      break;
  }
}

void apply_defined_arc(const LiveNode& node, const MeterDefinition& meter, float value,
                       Pose& pose) {
  const auto [start, end] =
      meter.angles.value_or(std::array{pose.arc.start, pose.arc.start + pose.arc.sweep});
  const float sweep = stepped(value / 100 * (end - start), meter.step);
  if (has_shape(node, design::ShapeKind::Ellipse)) {
    sweep_arc(start, sweep, pose);
    pose.arc.corner_radius = meter.corner_radius.value_or(pose.arc.corner_radius);
    return;
  }
  const Point centre = meter.pivot ? pose.placement.inverse()
                                         .value_or(Transform{})
                                         .map({(*meter.pivot)[0], (*meter.pivot)[1]})
                                   : pose.body.centre();
  const float reach = length(centre - pose.body.centre()) + pose.body.width() + pose.body.height();
  pose.revealed = Arc{.oval = Rect::of({}, centre).grown(reach), .start = start, .sweep = sweep};
}

void apply_defined_bar(const LiveNode& node, bool vertical, float share, Pose& pose) {
  const bool can_grow = has_shape(node, design::ShapeKind::Box) &&
                        (node.children.empty() || node.source->style.clips);
  Rect part = can_grow ? pose.body : pose.body.grown(node.look.stroke_width);
  if (vertical) {
    part.top = part.bottom - share * part.height();
  } else {
    part.right = part.left + share * part.width();
  }
  if (can_grow) {
    pose.body = part;
  } else {
    pose.revealed = part;
  }
}

void apply_defined(const LiveNode& node, const MeterDefinition& meter, float value, Pose& pose) {
  const float share = share_of(value, meter.step);
  switch (meter.kind) {
    case MeterKind::Rotation: {
      const auto [start, end] = meter.angles.value_or(std::array{0.0F, 360.0F});
      const Point pivot = meter.pivot ? Point{(*meter.pivot)[0], (*meter.pivot)[1]}
                                      : pose.placement.map(pose.body.centre());
      const float angle = stepped(start + value / 100 * (end - start), meter.step);
      pose.placement = about(pivot, Transform::rotate(angle)) * pose.placement;
      break;
    }
    case MeterKind::Arc:
      apply_defined_arc(node, meter, value, pose);
      break;
    case MeterKind::Marker:
      move_marker(node.parent->look.size, meter.vertical, share, pose);
      break;
    case MeterKind::Vector: {
      const design::Geometry& geometry = node.source->geometry;
      const bool has_line = geometry.kind != design::ShapeKind::Vector ||
                            !geometry.centre_lines.empty() || !geometry.regions.empty();
      if (has_line && !node.source->text && !node.look.strokes.empty()) {
        pose.traced = share;
        break;
      }
      // A stored outline has no direction to follow.
      [[fallthrough]];
    }
    case MeterKind::Bar:
      apply_defined_bar(node, meter.vertical, share, pose);
      break;
  }
}

bool has_designed_bar(const LiveNode& node) {
  const std::optional<design::Meter>& meter = node.source->meter;
  return meter && meter->kind == design::MeterKind::Bar &&
         !node.setting(&NodeSettings::meter_definition);
}

bool is_indicator(const LiveNode* node) {
  const std::string& name = node->origin->name;
  return (name == "indicator" || name == "#indicator") && has_designed_bar(*node->parent);
}

/// The node whose meter acts on this one, or null. A bar hands its meter to its indicator.
const LiveNode* meter_owner(const LiveNode& node) {
  if (is_indicator(&node) && node.parent->setting(&NodeSettings::meter)) return node.parent;
  if (!node.setting(&NodeSettings::meter)) return nullptr;
  return drives_child(node) ? nullptr : &node;
}

}  // namespace

bool drives_child(const LiveNode& node) {
  return has_designed_bar(node) &&
         std::any_of(node.children.begin(), node.children.end(), is_indicator);
}

bool is_metered(const LiveNode& node) {
  return meter_owner(node) != nullptr;
}

Pose pose_of(const LiveNode& node) {
  const Rect body = Rect::of(node.look.size);
  Pose pose{
      .placement = node.look.placement, .body = body, .paint_box = body, .arc = node.look.arc};
  const LiveNode* owner = meter_owner(node);
  if (!owner) return pose;
  const MeterValue* given = owner->setting(&NodeSettings::meter);
  pose.blank = !*given || std::isnan(**given);
  const float value = pose.blank ? 0 : std::clamp(**given, 0.0F, 100.0F);
  if (const MeterDefinition* defined = owner->setting(&NodeSettings::meter_definition)) {
    apply_defined(node, *defined, value, pose);
  } else if (owner->source->meter) {
    apply_designed(node, *owner->source->meter, value, pose);
  }
  return pose;
}

}  // namespace steadylight::scene
