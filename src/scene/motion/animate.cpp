#include "scene/motion/animate.h"

#include <algorithm>

#include "scene/paint/meter.h"
#include "scene/paint/own_content.h"

namespace steadylight::scene {
namespace {

/// Changes that follow each other faster than they fade keep only this many old drawings.
constexpr std::size_t kMostFadingDrawings = 4;

bool same_outline(const PathShape& a, const PathShape& b) {
  return a.rule == b.rule && *a.path == *b.path;
}

bool same_paths(const design::Geometry& a, const design::Geometry& b) {
  const auto same_region = [](const design::Region& p, const design::Region& q) {
    return p.fills == q.fills && same_outline(p.shape, q.shape);
  };
  return std::equal(a.regions.begin(), a.regions.end(), b.regions.begin(), b.regions.end(),
                    same_region) &&
         std::equal(a.stroke_outlines.begin(), a.stroke_outlines.end(), b.stroke_outlines.begin(),
                    b.stroke_outlines.end(), same_outline);
}

bool same_lettering(const LiveNode& node, const design::Text& a, const design::Text& b) {
  const bool is_bound = node.setting(&NodeSettings::text) != nullptr;
  return (is_bound || (a.content == b.content && a.runs == b.runs)) && a.style == b.style &&
         a.align == b.align && a.vertical_align == b.vertical_align;
}

bool can_morph(const LiveNode& node, const design::Node& to) {
  const design::Node& from = *node.source;
  if (!can_mix(from.style.fills, to.style.fills) || from.style.shadows != to.style.shadows ||
      !can_mix(from.style.stroke.paints, to.style.stroke.paints)) {
    return false;
  }
  if (from.text || to.text)
    return from.text && to.text && same_lettering(node, *from.text, *to.text);
  return from.geometry.kind == to.geometry.kind &&
         (from.geometry.kind == design::ShapeKind::Ellipse ||
          same_paths(from.geometry, to.geometry));
}

void resolve_paints(LiveTree& tree, LiveNode& node, const design::Paints& designed,
                    std::optional<Color> given, design::Paints& paints) {
  if (given) {
    paints.assign(1, {.source = design::Bound<Color>{*given}});
    return;
  }
  paints = designed;
  const auto settle = [&](design::Bound<Color>& color) {
    color.value = tree.resolve(node, color);
    color.variable.clear();
  };
  for (design::Paint& paint : paints) {
    if (auto* color = std::get_if<design::Bound<Color>>(&paint.source)) settle(*color);
    if (auto* gradient = std::get_if<design::GradientPaint>(&paint.source)) {
      for (design::GradientStop& stop : gradient->stops) settle(stop.color);
    }
  }
}

/// A variable gives a percentage, as in Figma.
float designed_opacity(LiveTree& tree, LiveNode& node) {
  const design::Bound<float>& opacity = node.source->style.opacity;
  const float& found = tree.resolve(node, opacity);
  return &found == &opacity.value ? found : found / 100;
}

/// How the node looks when nothing moves.
void settle_look(LiveTree& tree, LiveNode& node, Look& look) {
  const design::Node& source = *node.source;
  look.placement = node.role == Role::Stage
                       ? tree.settings.output
                       : Transform::translate({node.box.left, node.box.top}) * source.transform;
  look.size = node.drawn_size();
  const float opacity =
      node.restyled(&StyleOverrides::opacity).value_or(designed_opacity(tree, node));
  const bool is_away = node.leaving || (node.visibility == Visibility::Gone &&
                                        !node.setting(&NodeSettings::visibility));
  look.opacity = is_away || !(opacity > 0) ? 0 : std::min(opacity, 1.0F);
  const std::optional<float> radius = node.restyled(&StyleOverrides::corner_radius);
  for (std::size_t i = 0; i < look.radii.size(); ++i) {
    look.radii[i] = std::max(radius.value_or(tree.resolve(node, source.geometry.radii[i])), 0.0F);
  }
  look.stroke_width = std::max(
      node.restyled(&StyleOverrides::stroke_width).value_or(source.style.stroke.style.width), 0.0F);
  look.arc = source.geometry.arc;
  resolve_paints(tree, node, source.style.fills, fill_override(node), look.fills);
  resolve_paints(tree, node, source.style.stroke.paints, node.restyled(&StyleOverrides::stroke),
                 look.strokes);
}

bool has_timeline(const LiveNode& node, const design::Timeline& timeline) {
  return timeline.layer == node.origin->name || timeline.layer == node.source->name;
}

void move_look(LiveTree& tree, LiveNode& node) {
  Motion& motion = *node.motion;
  if (!motion.from) {
    motion.from = node.look;
    motion.from->opacity = 0;
  }
  const design::AnimationSpec* spec = motion.cause.spec;
  const bool has_timelines =
      spec && std::any_of(spec->timelines.begin(), spec->timelines.end(),
                          [&](const auto& timeline) { return has_timeline(node, timeline); });
  if (has_timelines || (spec && spec->interrupted_at)) motion.to = node.look;
  if (!has_timelines) {
    if (*motion.from == node.look && motion.fading.empty() && !node.leaving) {
      node.motion.reset();
      tree.moving.erase(node.index);
    } else {
      mix_from(*motion.from, motion.progress.eased, node.look);
    }
    return;
  }
  mix_from(*motion.from, motion.progress.eased, node.look);
  for (const design::Timeline& timeline : spec->timelines) {
    if (has_timeline(node, timeline)) {
      apply_timeline(timeline, motion.progress.elapsed, *motion.from, motion.to, node.look);
    }
  }
}

/// Moves the node to where its spec says that an interrupting change starts.
void jump_on_interrupt(LiveNode& node) {
  Motion& motion = *node.motion;
  if (!motion.cause.spec || !motion.cause.spec->interrupted_at || !motion.from) return;
  motion.progress.eased = *motion.cause.spec->interrupted_at;
  node.look = motion.to;
  mix_from(*motion.from, motion.progress.eased, node.look);
}

void remove_faded(LiveTree& tree, LiveNode& parent) {
  std::erase_if(parent.children, [&](LiveNode* child) {
    const bool has_faded = child->leaving && !child->motion;
    if (has_faded) tree.destroy(*child);
    return has_faded;
  });
  parent.children_changed = true;
  tree.mark(parent, Stale::Paint);
}

}  // namespace

std::optional<Cause> cause_if_animated(LiveTree& tree, const LiveNode& node, const Cause& cause) {
  if (!tree.settings.animated || !node.is_painted()) return std::nullopt;
  // What was not on screen must not come back in its old state, even for a moment.
  for (const LiveNode* above = &node; above; above = above->parent) {
    const bool is_by_variant = above == &node && !node.setting(&NodeSettings::visibility);
    const bool was_hidden =
        above->visibility != Visibility::Shown || above->visibility_frame == tree.frame;
    if (was_hidden && !is_by_variant) return std::nullopt;
  }
  if (!tree.frame_cause) tree.frame_cause = Cause{cause.transition};
  return cause;
}

void start_motion(LiveTree& tree, LiveNode& node, const Cause& cause) {
  tree.mark(node, Stale::Paint);
  if (node.motion && node.motion->frame == tree.frame) return;
  // What was moving has gone on since it was last shown, so that it never stalls for a frame.
  const Instant start = node.motion ? tree.before : tree.now;
  if (!node.motion) node.motion = std::make_unique<Motion>();
  jump_on_interrupt(node);
  Motion& motion = *node.motion;
  for (FadingDrawing& old : motion.fading) old.weight = motion.opacity_of(old);
  motion.cause = cause;
  motion.frame = tree.frame;
  motion.start = start;
  motion.progress = {};
  if (node.is_painted()) motion.from = node.look;
  tree.moving.insert(node.index);
}

void start_change(LiveTree& tree, LiveNode& node, const design::Node& next, const Cause& cause) {
  start_motion(tree, node, cause);
  if (node.is_replaced || can_morph(node, next)) return;
  FadingDrawing old{.weight = node.motion->opacity_of_present()};
  if (!node.text) old.size = node.look.size;
  old.drawing.restart({});
  draw_own_content(tree, node, old.drawing);
  std::vector<FadingDrawing>& fading = node.motion->fading;
  fading.push_back(std::move(old));
  if (fading.size() > kMostFadingDrawings) fading.erase(fading.begin());
}

void forget_place(LiveNode& node) {
  if (node.motion && node.motion->from && node.motion->from->opacity == 0)
    node.motion->from.reset();
}

void advance_motions(LiveTree& tree) {
  Watchers parents_of_faded;
  std::erase_if(tree.moving, [&](NodeIndex index) {
    LiveNode& node = *tree.find(index);
    Motion& motion = *node.motion;
    const double seconds = to_seconds(tree.now - motion.start);
    motion.progress = motion.cause.spec ? progress_of(*motion.cause.spec, seconds)
                                        : progress_of(motion.cause.transition, seconds);
    tree.mark(node, Stale::Paint);
    // What only the old variant had must not come back with each repeat: it is no longer true.
    if (motion.progress.is_repeat) motion.fading.clear();
    if (!motion.progress.done && !(motion.progress.is_repeat && node.leaving)) return false;
    node.motion.reset();
    if (node.leaving) parents_of_faded.insert(node.parent->index);
    return true;
  });
  for (const NodeIndex index : parents_of_faded) {
    if (LiveNode* parent = tree.find(index)) remove_faded(tree, *parent);
  }
}

bool moves_in_sight(const LiveTree& tree) {
  return std::ranges::any_of(tree.moving, [&](NodeIndex index) {
    const LiveNode& node = *tree.find(index);
    return !node.motion->progress.is_repeat || is_less_hidden_than(node, Visibility::Dark);
  });
}

void update_looks(LiveTree& tree) {
  tree.for_each(tree.to_paint, [&](LiveNode& node) {
    const Size old_size = node.look.size;
    settle_look(tree, node, node.look);
    if (node.motion) move_look(tree, node);
    const bool drives = drives_child(node);
    if (old_size == node.look.size && !drives) return;
    for (LiveNode* child : node.children) {
      if (drives || is_metered(*child)) tree.mark(*child, Stale::Paint);
    }
  });
}

}  // namespace steadylight::scene
