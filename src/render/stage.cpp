#include "render/stage.h"

#include <algorithm>
#include <utility>

#include "render/pixel_rects.h"

namespace steadylight::render {
namespace {

using displaylist::Group;
using displaylist::ItemId;
using displaylist::kNoItem;
using displaylist::kRootItem;
using displaylist::MaskMode;

/// Filters see this many pixels of what lies outside the picture.
constexpr int kFilterMargin = 1024;

bool is_visible(const Group& group) {
  return group.visible && group.opacity > 0;
}

bool is_filtered(const displaylist::Item& item) {
  const auto* group = std::get_if<Group>(&item);
  return group != nullptr && has_filter(*group);
}

/// Whether the item is one mark, rather than a parent of marks.
bool is_mark(const displaylist::Item& item) {
  return !std::holds_alternative<Group>(item) || is_filtered(item);
}

StagedItem::Pushed& pushed_by(StagedItem& group) {
  if (!group.pushed) group.pushed = std::make_unique<StagedItem::Pushed>();
  return *group.pushed;
}

}  // namespace

void Stage::reset(CellGrid grid, std::uint32_t background) {
  staged_.clear();
  surface_.reset(grid, background);
}

void Stage::update(const displaylist::DisplayList& list, Painter& painter) {
  list_ = &list;
  painter_ = &painter;
  const bool fresh = staged_.empty();
  staged_.resize(list.size());
  if (fresh || list.restructured()) renumber();
  to_visit_.assign(fresh ? 1 : 0, kRootItem);
  for (const ItemId id : list.changed())
    if (staged(id).numbering == numbering_) to_visit_.push_back(item_to_visit_for(id));
  std::sort(to_visit_.begin(), to_visit_.end(), [&](ItemId one, ItemId other) {
    return staged(one).mark.order < staged(other).mark.order;
  });
  std::uint32_t visited_end = 0;
  for (const ItemId id : to_visit_) {
    if (staged(id).mark.order < visited_end) continue;
    visited_end = staged(id).end_order;
    visit(id, inherited_by(id), surface_);
  }
  surface_.update(painter);
}

void Stage::renumber() {
  ++numbering_;
  next_order_ = 0;
  number(kRootItem, 0, true);
  for (StagedItem& item : staged_) {
    if (item.numbering == numbering_ || item.numbering == 0) continue;
    surface_.erase(item);
    item.numbering = 0;
  }
  marks_.clear();
  collect_marks(kRootItem, marks_);
  surface_.set_marks(marks_);
}

void Stage::number(ItemId id, int depth, bool on_surface) {
  const displaylist::Item& item = (*list_)[id].item;
  StagedItem& self = staged(id);
  if (!on_surface || (!is_mark(item) && !self.shape.coverage.empty())) surface_.erase(self);
  self.numbering = numbering_;
  self.mark.order = next_order_++;
  if (const auto* group = std::get_if<Group>(&item);
      group != nullptr && depth < displaylist::kMaxGroupDepth) {
    for (const ItemId child : (*list_)[id].children)
      number(child, depth + 1, on_surface && !has_filter(*group));
  }
  self.end_order = next_order_;
  if (self.pushed) set_orders(id, self.pushed->layer);
}

std::span<const ItemId> Stage::children_of(ItemId id) {
  const bool numbered = staged(id).end_order > staged(id).mark.order + 1;
  return numbered ? std::span((*list_)[id].children) : std::span<const ItemId>();
}

void Stage::collect_marks(ItemId id, std::vector<MarkUpdate>& marks) {
  const displaylist::Item& item = (*list_)[id].item;
  staged(id).mark.coverage = &staged(id).shape.coverage;
  if (is_mark(item)) return marks.push_back({&staged(id), &item});
  for (const ItemId child : children_of(id)) collect_marks(child, marks);
}

/// The outermost filtered group around the item, or else the item.
ItemId Stage::item_to_visit_for(ItemId changed) {
  ItemId found = changed;
  for (ItemId id = changed; id != kNoItem; id = (*list_)[id].parent) {
    if (!is_filtered((*list_)[id].item)) continue;
    found = id;
    if (id != changed) staged(id).content_changed = true;
  }
  return found;
}

Stage::Inherited Stage::inherited_by(ItemId id) {
  if (id == kRootItem) return {.placement = {.grid = surface_.grid()}, .margin = kFilterMargin};
  const StagedItem& parent = staged((*list_)[id].parent);
  return {.placement = parent.placement,
          .layer = parent.mark.layer,
          .shown = parent.shown,
          .margin = kFilterMargin};
}

void Stage::visit(ItemId id, const Inherited& inherited, Surface& surface) {
  if (const auto* group = std::get_if<Group>(&(*list_)[id].item))
    return visit_group(id, *group, inherited, surface);
  visit_mark(id, inherited, surface);
}

void Stage::visit_mark(ItemId id, const Inherited& inherited, Surface& surface) {
  const displaylist::DisplayList::Node& node = (*list_)[id];
  StagedItem& self = staged(id);
  const bool was_shown = std::exchange(self.shown, inherited.shown);
  const bool moved =
      was_shown != self.shown || self.placement.transform != inherited.placement.transform;
  const bool repainted = inherited.look_changed || node.changes.look;
  self.placement = inherited.placement;
  self.mark.layer = inherited.layer;
  self.paint_changed = self.paint_changed || node.changes.look;
  // A mark with no coverage has no paint ready either.
  const bool same_paint = !moved && !repainted && self.shown && !self.shape.coverage.empty() &&
                          std::holds_alternative<displaylist::Draw>(node.item);
  const bool only_reshaped = same_paint && node.changes.outline && !inherited.clip_changed;
  if (node.changes.outline && !only_reshaped) self.shape.tolerance = 0;
  if (!self.shown && !was_shown) return;
  if (only_reshaped) {
    surface.queue({&self, &node.item, MarkUpdate::Kind::Reshape});
  } else if (same_paint && inherited.clip_changed && !node.changes.outline) {
    surface.queue({&self, &node.item, MarkUpdate::Kind::Reclip});
  } else if (moved || node.changes.outline || inherited.clip_changed) {
    surface.queue({&self, &node.item, MarkUpdate::Kind::Replace});
  } else if (repainted) {
    surface.queue({&self, &node.item, MarkUpdate::Kind::Repaint});
  }
}

void Stage::visit_group(ItemId id, const Group& group, Inherited inherited, Surface& surface) {
  const displaylist::DisplayList::Node& node = (*list_)[id];
  StagedItem& self = staged(id);
  inherited.placement.transform = inherited.placement.transform * group.transform;
  inherited.shown = inherited.shown && is_visible(group);
  const bool was_shown = std::exchange(self.shown, inherited.shown);
  const bool moved =
      was_shown != self.shown || self.placement.transform != inherited.placement.transform;
  inherited.look_changed = inherited.look_changed || node.changes.look;
  push_clip(id, group, moved, inherited);
  const bool filtered = has_filter(group);
  if (group.opacity < 1 || group.blend != BlendMode::Normal ||
      (!filtered && (group.isolated || group.mask != MaskMode::None))) {
    Layer& layer = pushed_by(self).layer;
    layer = {inherited.layer,
             0,
             0,
             std::min(group.opacity, 1.F),
             group.blend,
             filtered ? MaskMode::None : group.mask};
    set_orders(id, layer);
    inherited.layer = &layer;
  }
  self.placement = inherited.placement;
  self.mark.layer = inherited.layer;

  if (!filtered) {
    if (!self.shown && !was_shown && !has_changes_within(self)) return;
    for (const ItemId child : children_of(id)) visit(child, inherited, surface);
    return;
  }
  const bool spoiled = std::exchange(self.content_changed, false) || node.changes.filter;
  if (spoiled || !self.shown) self.mark.shader = {};
  if ((spoiled || moved) && self.shown) draw_filtered(id, group, inherited.margin);
  if (spoiled || moved || inherited.clip_changed || inherited.look_changed)
    surface.queue({&self, &node.item});
}

bool Stage::has_changes_within(const StagedItem& group) {
  const auto next = std::ranges::upper_bound(to_visit_, group.mark.order, {},
                                             [&](ItemId id) { return staged(id).mark.order; });
  return next != to_visit_.end() && staged(*next).mark.order < group.end_order;
}

void Stage::push_clip(ItemId id, const Group& group, bool moved, Inherited& inherited) {
  const bool reshaped = (*list_)[id].changes.outline;
  inherited.clip_changed = inherited.clip_changed || reshaped || (moved && group.clip);
  if (!group.clip) return;
  StagedItem::Pushed& pushed = pushed_by(staged(id));
  if (reshaped) pushed.clip_shape.tolerance = 0;
  if (inherited.shown && (moved || reshaped)) {
    coverers_[0].cover(group.clip->shape, nullptr,
                       {inherited.placement.transform, inherited.placement.grid},
                       pushed.clip_shape);
  }
  pushed.clip = {inherited.placement.clip, &pushed.clip_shape.coverage, group.clip->inverted};
  inherited.placement.clip = &pushed.clip;
}

void Stage::set_orders(ItemId id, Layer& layer) {
  const std::span<const ItemId> children = children_of(id);
  const bool masked = layer.mask != MaskMode::None && !children.empty();
  layer.mask_end = masked ? staged(children[0]).end_order : 0;
  layer.end = staged(id).end_order;
}

void Stage::draw_filtered(ItemId id, const Group& group, int margin) {
  StagedItem& self = staged(id);
  const Transform& transform = self.placement.transform;
  const int reach = filter_reach(group, transform);
  const int beyond = std::min(reach, margin);
  const Rect wanted = area_of(grown(pixels_of(self.placement.grid), beyond));
  const PixelRect area = aligned_for_filter(pixels_touched(
      extent_of_children(id, transform).grown(static_cast<float>(reach + 1)).intersected(wanted)));
  const Transform in_picture =
      Transform::translate(-Point{area_of(area).left, area_of(area).top}) * transform;
  Shader& shader = self.mark.shader;
  // A move by whole pixels leaves the picture as it is.
  if (std::exchange(pushed_by(self).in_picture, in_picture) == in_picture && !area.empty() &&
      shader.picture_area.width() == area.width() && shader.picture_area.height() == area.height())
    return shader.move_picture(area);
  shader = {};
  if (area.empty()) return;
  const CellGrid grid = CellGrid::covering(area.width(), area.height());

  Surface apart(pool_, coverers_);
  apart.reset(grid, 0);
  Layer mask{.mask = group.mask};
  set_orders(id, mask);
  const Inherited inherited{.placement = {in_picture, grid},
                            .layer = group.mask != MaskMode::None ? &mask : nullptr,
                            .margin = margin - beyond};
  std::vector<MarkUpdate> marks;
  for (const ItemId child : children_of(id)) {
    collect_marks(child, marks);
    visit(child, inherited, apart);
  }
  apart.set_marks(marks);
  apart.update(*painter_);
  shader.assign(painter_->filtered(apart.composition(apart.damage()), group, in_picture), area);
  forget_children(id);
}

Rect Stage::extent_of_children(ItemId id, const Transform& transform) {
  Rect all = Rect::none();
  for (const ItemId child : children_of(id)) {
    const displaylist::Item& item = (*list_)[child].item;
    if (const auto* draw = std::get_if<displaylist::Draw>(&item)) {
      const float reach = draw->stroke ? stroke_reach(*draw->stroke) : 0;
      all = all.united(mapped_extent(bounds_of(draw->shape).grown(reach), transform));
    } else if (const auto* backdrop = std::get_if<displaylist::BackdropBlur>(&item)) {
      all = all.united(mapped_extent(bounds_of(backdrop->shape), transform));
    } else if (const auto& group = std::get<Group>(item); is_visible(group)) {
      const Transform inner = transform * group.transform;
      Rect extent =
          extent_of_children(child, inner).grown(static_cast<float>(filter_reach(group, inner)));
      if (group.clip && !group.clip->inverted)
        extent = extent.intersected(mapped_extent(bounds_of(group.clip->shape), inner));
      if (!extent.empty()) all = all.united(extent);
    }
  }
  return all;
}

void Stage::forget_children(ItemId id) {
  for (const ItemId child : children_of(id)) {
    staged(child).forget();
    if (!is_filtered((*list_)[child].item)) forget_children(child);
  }
}

}  // namespace steadylight::render
