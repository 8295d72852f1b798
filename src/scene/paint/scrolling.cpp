#include "scene/paint/scrolling.h"

#include <algorithm>

namespace steadylight::scene {
namespace {

displaylist::Group* top_group_of(Drawing& drawing) {
  return std::get_if<displaylist::Group>(&drawing.entries.front().item);
}

const Rect& extent_of(LiveNode& node) {
  if (node.extent) return *node.extent;
  Rect below = Rect::none();
  for (LiveNode* child : node.children) below = below.united(extent_of(*child));
  const displaylist::Group* top = top_group_of(node.items.drawing);
  if (!top) return node.extent.emplace(node.ink);
  return node.extent.emplace(top->transform.is_affine() ? node.items.drawing.ink(below)
                                                        : kFarAndWide);
}

}  // namespace

Point scroll_of(const LiveNode& node) {
  const auto* wanted = node.setting(&NodeSettings::scroll);
  if (!wanted) return {};
  Rect extent;
  for (const LiveNode* child : node.children) {
    if (!child->leaving && child->visibility != Visibility::Gone)
      extent = extent.united(child->box);
  }
  const design::Sides<float>& padding = node.source->layout.padding;
  const auto limited = [](float offset, float most) {
    return offset > 0 ? std::min(offset, std::max(most, 0.0F)) : 0;
  };
  return {limited((*wanted)[0], extent.right + padding.right - node.look.size.width),
          limited((*wanted)[1], extent.bottom + padding.bottom - node.look.size.height)};
}

void keep_out_of_view(LiveTree& tree, LiveNode& node, Drawing& drawing) {
  for (LiveNode* above = &node; above->extent; above = above->parent) {
    above->extent.reset();
    if (above->is_out_of_view) tree.mark(*above->parent, Stale::Paint);
  }
  displaylist::Group* top = top_group_of(drawing);
  node.is_out_of_view &= top && top->visible && !node.mask;
  if (node.is_out_of_view) top->visible = false;
}

void hide_what_is_out_of_view(Canvas& canvas) {
  LiveNode& node = canvas.node;
  const bool hides = canvas.source.style.clips && !node.is_replaced &&
                     canvas.source.geometry.kind == design::ShapeKind::Box &&
                     node.setting(&NodeSettings::scroll) != nullptr;
  if (!std::exchange(node.hides_children, hides) && !hides) return;
  const Rect view = Transform::translate(node.scroll).map_bounds(canvas.pose.body).grown(1);
  for (LiveNode* child : node.children) {
    const bool is_out = hides && extent_of(*child).intersected(view).empty();
    if (is_out == child->is_out_of_view || child->mask) continue;
    displaylist::Group* top = top_group_of(child->items.drawing);
    if (!top || (is_out && !top->visible)) continue;
    child->is_out_of_view = is_out;
    top->visible = !is_out;
    canvas.tree.writer.set(child->items.ids.front(), *top);
  }
}

}  // namespace steadylight::scene
