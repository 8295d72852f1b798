#include "scene/paint/node_drawing.h"

#include <algorithm>

#include "geometry/angles.h"
#include "scene/paint/outline.h"
#include "scene/paint/own_content.h"
#include "scene/paint/scrolling.h"
#include "scene/paint/shadows.h"

namespace steadylight::scene {
namespace {

using displaylist::Clip;
using displaylist::Group;

/// Turns the plane about its two axes and looks at it from `perspective` away.
Transform tilt_of(const NodeTransform& extra) {
  const Point x_turn = direction_of(extra.tilt_x);
  const Point y_turn = direction_of(extra.tilt_y);
  const float nearness = extra.perspective > 0 ? 1 / extra.perspective : 0;
  return {.a = y_turn.x,
          .c = x_turn.y * y_turn.y,
          .d = x_turn.x,
          .px = y_turn.y * nearness,
          .py = -x_turn.y * y_turn.x * nearness};
}

Transform transform_of(const Canvas& canvas) {
  const NodeTransform* extra = canvas.node.setting(&NodeSettings::transform);
  if (!extra) return canvas.pose.placement;
  const Size size = canvas.node.look.size;
  const Point pivot{extra->pivot_x * size.width, extra->pivot_y * size.height};
  return Transform::translate({extra->translate_x, extra->translate_y}) * canvas.pose.placement *
         Transform::translate(pivot) * tilt_of(*extra) * Transform::rotate(extra->rotation) *
         Transform::scale(extra->scale_x, extra->scale_y) * Transform::translate(-pivot);
}

Group top_group(Canvas& canvas) {
  const LiveNode& node = canvas.node;
  const Visibility* given = node.setting(&NodeSettings::visibility);
  Group top{.transform = transform_of(canvas),
            .visible = (!given || *given == Visibility::Shown) && !canvas.pose.blank &&
                       node.look.opacity > 0,
            .opacity = node.look.opacity};
  if (canvas.pose.revealed) top.clip = Clip{*canvas.pose.revealed};
  const std::optional<float> blur = node.restyled(&StyleOverrides::blur);
  const design::Style& style = canvas.source.style;
  top.blur_sigma = std::max(blur.value_or(node.is_replaced ? 0 : style.blur_sigma), 0.0F);
  if (node.is_replaced) return top;
  top.blend = style.blend;
  top.isolated = style.isolated && node.blending_children > 0;
  top.shadows = content_shadows(canvas);
  return top;
}

void add_children(Canvas& canvas, bool clips) {
  LiveNode& node = canvas.node;
  node.scroll = scroll_of(node);
  if (node.children.empty()) return;
  Drawing& drawing = canvas.drawing;
  const bool scrolls = node.setting(&NodeSettings::scroll) != nullptr;
  std::optional<Clip> clip;
  if (clips && (node.spilling_children > 0 || scrolls)) clip = Clip{outline_of(canvas)};

  const bool has_only_children = drawing.entries.size() == 1 && !canvas.has_stroke() &&
                                 !canvas.pose.revealed && drawing.top().shadows.empty() &&
                                 drawing.top().blur_sigma == 0;
  if (!scrolls && (!clips || has_only_children)) {
    if (clip) drawing.top().clip = std::move(clip);
    return drawing.add_children();
  }
  drawing.open({.clip = std::move(clip)});
  if (scrolls) drawing.open({.transform = Transform::translate(-node.scroll)});
  drawing.add_children();
  if (scrolls) drawing.close();
  drawing.close();
}

void draw_fading(Canvas& canvas, const FadingDrawing& old) {
  Group group{.opacity = canvas.node.motion->opacity_of(old)};
  if (old.size && old.size->width > 0 && old.size->height > 0) {
    const Size size = canvas.node.look.size;
    group.transform =
        Transform::scale(size.width / old.size->width, size.height / old.size->height);
  }
  canvas.drawing.open(std::move(group));
  canvas.drawing.add_content_of(old.drawing);
  canvas.drawing.close();
}

void draw_part(Canvas& canvas, void (*draw)(Canvas&)) {
  const Motion* motion = canvas.node.motion.get();
  if (!motion || motion->fading.empty()) return draw(canvas);
  canvas.drawing.open({.opacity = motion->opacity_of_present()});
  draw(canvas);
  canvas.drawing.close();
}

/// The clip leaves room for the text's stroke and shadows.
void clip_overflowing_text(Canvas& canvas) {
  const Rect box = Rect::of(canvas.node.drawn_size());
  const Rect allowed = box.grown(1);
  Group& top = canvas.drawing.top();
  if (top.clip || allowed.united(canvas.node.text->extent()) == allowed) return;
  const float stroke = canvas.has_stroke() ? canvas.node.look.stroke_width : 0;
  top.clip = Clip{box.grown(stroke + shadow_reach(top))};
}

/// One paint needs no layer to be faded.
void fold_opacity(Canvas& canvas) {
  Group& top = canvas.drawing.top();
  displaylist::Draw* draw = canvas.drawing.only_draw();
  if (!draw || top.opacity == 1 || !top.shadows.empty()) return;
  canvas.fade(draw->paint, std::exchange(top.opacity, 1));
}

}  // namespace

Rect safe_area_of(const Canvas& canvas) {
  const Rect& body = canvas.pose.body;
  if (!canvas.source.style.clips || canvas.node.is_replaced) return body;
  if (canvas.source.geometry.kind != design::ShapeKind::Box) return {};
  // A corner's curve comes no further in than 1 - sqrt(1/2) of its radius.
  const std::array<float, 4>& radii = canvas.node.look.radii;
  return body.grown(-0.3F * *std::max_element(radii.begin(), radii.end()));
}

void draw_node(Canvas& canvas) {
  const LiveNode& node = canvas.node;
  canvas.drawing.restart(top_group(canvas));
  if (node.is_replaced) return add_children(canvas, false);
  if (node.motion) {
    for (const FadingDrawing& old : node.motion->fading) draw_fading(canvas, old);
  }
  const bool clips = canvas.source.style.clips;
  draw_part(canvas, draw_body);
  if (!clips) draw_part(canvas, draw_stroke);
  add_children(canvas, clips);
  if (clips) draw_part(canvas, draw_stroke);
  if (clips && node.text) clip_overflowing_text(canvas);
  fold_opacity(canvas);
}

}  // namespace steadylight::scene
