#include "scene/paint/drawing.h"

#include <algorithm>

namespace steadylight::scene {
namespace {

using displaylist::Draw;
using displaylist::Group;
using displaylist::ItemId;

Rect ink_of(const Draw& draw) {
  const Rect bounds = bounds_of(draw.shape);
  if (!draw.stroke) return bounds;
  const bool is_box =
      std::holds_alternative<Rect>(draw.shape) || std::holds_alternative<RoundedRect>(draw.shape);
  const bool has_spikes = !is_box && draw.stroke->join == LineJoin::Miter;
  const float reach = is_box ? 1 : std::max(has_spikes ? draw.stroke->miter_limit : 0, 1.5F);
  return bounds.grown(draw.stroke->width / 2 * reach);
}

bool same_structure(const Drawing& old, const Drawing& next) {
  return old.children == next.children &&
         std::equal(old.entries.begin(), old.entries.end(), next.entries.begin(),
                    next.entries.end(), [](const Drawing::Entry& a, const Drawing::Entry& b) {
                      return a.parent == b.parent && a.item.index() == b.item.index();
                    });
}

}  // namespace

float shadow_reach(const Group& group) {
  float reach = 0;
  for (const displaylist::Shadow& shadow : group.shadows) {
    if (!shadow.inner)
      reach = std::max(reach, length(shadow.offset) + kSigmasOfReach * shadow.sigma);
  }
  return reach;
}

void Drawing::restart(Group top) {
  entries.clear();
  children.reset();
  open_ = 0;
  add(std::move(top));
}

void Drawing::add(displaylist::Item&& item) {
  Entry& entry = entries.emplace_back();
  entry.item = std::move(item);
  entry.parent = open_;
}

void Drawing::open(Group group) {
  add(std::move(group));
  open_ = entries.size() - 1;
}

void Drawing::add_content_of(const Drawing& other) {
  const std::size_t shift = entries.size() - 1;
  for (const Entry& entry : std::span(other.entries).subspan(1)) {
    entries.push_back({entry.item, entry.parent == 0 ? open_ : entry.parent + shift});
  }
}

Draw* Drawing::only_draw() {
  return entries.size() == 2 && !children ? std::get_if<Draw>(&entries[1].item) : nullptr;
}

Rect Drawing::outside_of(std::size_t group, Rect inside) const {
  while (!inside.empty()) {
    const auto& applied = std::get<Group>(entries[group].item);
    inside = inside.grown(shadow_reach(applied) + kSigmasOfReach * applied.blur_sigma);
    if (applied.clip && !applied.clip->inverted) {
      inside = inside.intersected(bounds_of(applied.clip->shape));
      if (inside.empty()) break;
    }
    inside = applied.transform.map_bounds(inside);
    if (group == 0) return inside;
    group = entries[group].parent;
  }
  return Rect::none();
}

Rect Drawing::ink(const Rect& children_extent, std::size_t first) const {
  Rect all = children ? outside_of(children->host, children_extent) : Rect::none();
  for (const Entry& entry : std::span(entries).subspan(first)) {
    if (const auto* draw = std::get_if<Draw>(&entry.item)) {
      all = all.united(outside_of(entry.parent, ink_of(*draw)));
    } else if (const auto* blur = std::get_if<displaylist::BackdropBlur>(&entry.item)) {
      all = all.united(outside_of(entry.parent, bounds_of(blur->shape)));
    }
  }
  return all;
}

Shape ItemWriter::copy_of(const Shape& shape) {
  const auto* run = std::get_if<GlyphRun>(&shape);
  if (!run || patch_->spare_glyphs.empty()) return shape;
  GlyphRun copy{run->font_size, std::move(patch_->spare_glyphs.back())};
  patch_->spare_glyphs.pop_back();
  // The memory passes from text to text, so it gets room for any reading at once.
  constexpr std::size_t kUsualGlyphs = 16;
  copy.glyphs.reserve(kUsualGlyphs);
  copy.glyphs = run->glyphs;
  return copy;
}

void ItemWriter::expect(std::size_t changes) {
  const std::size_t needed = patch_->size() + changes;
  if (needed > patch_->capacity()) patch_->reserve(std::max(needed, 2 * patch_->capacity()));
}

ItemId ItemWriter::allocate() {
  if (free_ids_.empty()) return ItemId{used_ids_++};
  const ItemId id = free_ids_.back();
  free_ids_.pop_back();
  return id;
}

void ItemWriter::set(ItemId id, const displaylist::Item& item) {
  patch_->emplace_back(displaylist::SetItem{id, item});
}

void ItemWriter::set_children(ItemId id, std::vector<ItemId> children) {
  patch_->emplace_back(displaylist::SetChildren{id, std::move(children)});
}

void ItemWriter::remove(ItemId id) {
  patch_->emplace_back(displaylist::RemoveItem{id});
  free_ids_.push_back(id);
}

bool ItemWriter::update(PlacedDrawing& placed, Drawing& fresh) {
  if (!same_structure(placed.drawing, fresh)) {
    replace(placed, fresh);
    return true;
  }
  for (std::size_t i = 0; i < fresh.entries.size(); ++i) {
    displaylist::Item& item = placed.drawing.entries[i].item;
    if (item == fresh.entries[i].item) {
      patch_->keep_memory_of(fresh.entries[i].item);
      continue;
    }
    item = fresh.entries[i].item;
    patch_->emplace_back(displaylist::SetItem{placed.ids[i], std::move(fresh.entries[i].item)});
  }
  return false;
}

void ItemWriter::replace(PlacedDrawing& placed, Drawing& fresh) {
  if (placed.ids.empty()) placed.ids.push_back(allocate());
  if (placed.drawing.children) set_children(placed.ids.front(), {});
  for (; placed.ids.size() > 1; placed.ids.pop_back()) remove(placed.ids.back());
  placed.drawing = fresh;

  placed.ids.reserve(fresh.entries.size());
  std::vector<std::vector<ItemId>> members(fresh.entries.size() > 1 ? fresh.entries.size() : 0);
  for (std::size_t i = 0; i < fresh.entries.size(); ++i) {
    if (i > 0) members[fresh.entries[i].parent].push_back(placed.ids.emplace_back(allocate()));
    patch_->emplace_back(displaylist::SetItem{placed.ids[i], std::move(fresh.entries[i].item)});
  }
  if (fresh.children && !members.empty()) members[fresh.children->host].clear();
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!members[i].empty()) set_children(placed.ids[i], std::move(members[i]));
  }
}

void ItemWriter::fill_slot(const PlacedDrawing& placed, std::span<const ItemId> children) {
  if (!placed.drawing.children) return;
  const auto [host, position] = *placed.drawing.children;
  std::vector<ItemId> members;
  members.reserve(placed.ids.size() + children.size());
  const auto add_own = [&, group = host](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (placed.drawing.entries[i].parent == group) members.push_back(placed.ids[i]);
    }
  };
  add_own(1, position);
  members.insert(members.end(), children.begin(), children.end());
  add_own(position, placed.ids.size());
  set_children(placed.ids[host], std::move(members));
}

}  // namespace steadylight::scene
