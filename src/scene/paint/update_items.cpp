#include "scene/paint/update_items.h"

#include <algorithm>

#include "scene/paint/node_drawing.h"
#include "scene/paint/scrolling.h"

namespace steadylight::scene {
namespace {

using displaylist::Draw;
using displaylist::Group;
using displaylist::ItemId;

bool spills_from(const Rect& area, const Rect& ink) {
  const Rect allowed = area.grown(0.001F);
  return !ink.empty() && allowed.united(ink) != allowed;
}

void count_children(LiveNode& node, const Rect& safe_area) {
  if (std::exchange(node.safe_area, safe_area) == safe_area && !node.children_changed) return;
  node.spilling_children = node.blending_children = 0;
  for (LiveNode* child : node.children) {
    child->reach.spills = spills_from(safe_area, child->ink);
    node.spilling_children += child->reach.spills ? 1 : 0;
    node.blending_children += child->reach.blends ? 1 : 0;
  }
}

/// Returns whether the count went to zero, or from it.
bool recount(int& count, bool counted, bool counts) {
  const bool was_zero = count == 0;
  count += (counts ? 1 : 0) - (counted ? 1 : 0);
  return was_zero != (count == 0);
}

bool has_blend_mode(const Drawing& drawing) {
  return std::any_of(drawing.entries.begin(), drawing.entries.end(),
                     [](const Drawing::Entry& entry) {
                       const auto* group = std::get_if<Group>(&entry.item);
                       return group && group->blend != BlendMode::Normal;
                     });
}

/// A clip that comes and goes would have all in it drawn again, so what the app moves or rewrites
/// counts as lying anywhere, and what it hides as lying where it would be.
Rect ink_of_node(const LiveNode& node, Drawing& drawing) {
  if (is_metered(node) || node.setting(&NodeSettings::text) ||
      node.setting(&NodeSettings::transform) || !drawing.top().transform.is_affine()) {
    return kFarAndWide;
  }
  const bool is_contained = node.spilling_children == 0 && !node.setting(&NodeSettings::scroll);
  return drawing.ink(is_contained ? node.safe_area.united(Rect::of(node.look.size)) : kFarAndWide);
}

/// The parent is painted again only if it gains or loses the need for a clip or a layer, or if it
/// scrolls, since its children set how far.
void tell_parent(LiveTree& tree, LiveNode& node, Drawing& drawing) {
  if (node.role == Role::Stage || node.parent->role == Role::Stage) return;
  node.ink = ink_of_node(node, drawing);
  LiveNode& parent = *node.parent;
  const Reach reach{
      .spills = spills_from(parent.safe_area, node.ink),
      .blends = has_blend_mode(drawing) || (node.blending_children > 0 && !drawing.top().isolated)};
  const Reach old = std::exchange(node.reach, reach);
  const bool clip_changed = recount(parent.spilling_children, old.spills, reach.spills);
  const bool layer_changed = recount(parent.blending_children, old.blends, reach.blends);
  if (clip_changed || layer_changed || parent.setting(&NodeSettings::scroll)) {
    tree.mark(parent, Stale::Paint);
  }
}

bool is_plain(const Group& group) {
  return group == Group{.transform = group.transform};
}

/// One opaque shape masks as a clip does, which needs no layer.
Group mask_group_for(Canvas& canvas) {
  Group& top = canvas.drawing.top();
  if (canvas.source.style.mask == design::Mask::Luminance) {
    return {.mask = displaylist::MaskMode::Luminance};
  }
  const Draw* draw = canvas.drawing.only_draw();
  const Color* color = draw ? std::get_if<Color>(&draw->paint) : nullptr;
  if (!color || color->a < 1 || draw->stroke || !is_plain(top) || !top.transform.is_affine()) {
    return {.mask = displaylist::MaskMode::Alpha};
  }
  top.visible = false;
  return {.clip = displaylist::Clip{canvas.moved(draw->shape, top.transform)}};
}

void update_mask(Canvas& canvas) {
  LiveNode& node = canvas.node;
  ItemWriter& writer = canvas.tree.writer;
  const bool masks = canvas.source.style.mask != design::Mask::None && node.role == Role::Designed;
  if (masks != node.mask.has_value()) {
    node.parent->children_changed = true;
    canvas.tree.mark(*node.parent, Stale::Paint);
  }
  if (!masks) {
    if (node.mask) writer.remove(std::exchange(node.mask, std::nullopt)->id);
    return;
  }
  // A mask that is out of the picture masks nothing.
  Group group =
      node.visibility == Visibility::Gone || node.leaving ? Group{} : mask_group_for(canvas);
  if (group == Group{}) canvas.drawing.top().visible = false;
  if (node.mask && node.mask->group == group) return;
  node.mask = {node.mask ? node.mask->id : writer.allocate(), std::move(group)};
  writer.set(node.mask->id, node.mask->group);
}

/// A lone draw that no rule can change needs no group to place it.
void drop_needless_group(const LiveNode& node, Drawing& drawing) {
  Draw* draw = drawing.only_draw();
  const Group& top = drawing.top();
  if (!draw || !node.rules.empty() || node.motion || !is_plain(top)) return;
  if (!is_translation(top.transform) ||
      !translate(draw->shape, {top.transform.tx, top.transform.ty})) {
    return;
  }
  if (auto* gradient = std::get_if<displaylist::Gradient>(&draw->paint)) {
    gradient->placement = top.transform * gradient->placement;
  } else if (auto* image = std::get_if<displaylist::ImagePaint>(&draw->paint)) {
    image->placement = top.transform * image->placement;
  }
  drawing.entries.erase(drawing.entries.begin());
}

void place_children(ItemWriter& writer, const LiveNode& node) {
  if (node.children.empty()) return writer.fill_slot(node.items, {});
  std::vector<const LiveNode*> order(node.children.begin(), node.children.end());
  if (node.source->first_child_on_top) std::reverse(order.begin(), order.end());
  std::vector<ItemId> direct;
  direct.reserve(order.size());
  std::vector<std::pair<ItemId, std::vector<ItemId>>> masked;
  for (const LiveNode* child : order) {
    if (child->mask) direct.push_back(masked.emplace_back(child->mask->id, 0).first);
    (masked.empty() ? direct : masked.back().second).push_back(child->items.ids.front());
  }
  for (auto& [group, members] : masked) writer.set_children(group, std::move(members));
  writer.fill_slot(node.items, direct);
}

void paint(LiveTree& tree, LiveNode& node) {
  node.paths.rewind();
  node.stops.rewind();
  Drawing& drawing = tree.scratch_drawing;
  Canvas canvas(tree, node, drawing);
  count_children(node, safe_area_of(canvas));
  draw_node(canvas);
  node.to_parent = drawing.top().transform;
  tell_parent(tree, node, drawing);
  update_mask(canvas);
  drop_needless_group(node, drawing);
  keep_out_of_view(tree, node, drawing);
  hide_what_is_out_of_view(canvas);
  const bool has_new_slot = tree.writer.update(node.items, drawing);
  if (std::exchange(node.children_changed, false) || has_new_slot)
    place_children(tree.writer, node);
}

}  // namespace

void update_items(LiveTree& tree) {
  std::size_t waiting = 0;
  for (const std::vector<NodeIndex>& level : tree.to_paint) waiting += level.size();
  tree.writer.expect(2 * waiting);
  for (std::size_t depth = tree.to_paint.size(); depth-- > 0;) {
    tree.for_each(tree.to_paint, depth, [&](LiveNode& node) {
      if (std::exchange(node.needs_paint, false)) paint(tree, node);
    });
    tree.to_paint[depth].clear();
  }
}

}  // namespace steadylight::scene
