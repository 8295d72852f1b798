#include "scene/paint/cutter.h"

#include <algorithm>

namespace steadylight::scene {
namespace {

using displaylist::Group;
using displaylist::Item;

/// The child that is painted `place`th.
const LiveNode& painted_child(const LiveNode& node, std::size_t place) {
  return *node.children[node.source->first_child_on_top ? node.children.size() - 1 - place : place];
}

std::size_t paint_place_of(const LiveNode& node) {
  const LiveNode& parent = *node.parent;
  const std::size_t index = std::ranges::find(parent.children, &node) - parent.children.begin();
  return parent.source->first_child_on_top ? parent.children.size() - 1 - index : index;
}

const LiveNode* mask_of(const LiveNode& node) {
  for (std::size_t place = paint_place_of(node); place-- > 0;) {
    const LiveNode& sibling = painted_child(*node.parent, place);
    if (sibling.mask) return &sibling;
  }
  return nullptr;
}

/// Writes a cutout over the one before it, so that an equal one costs no allocation.
class Cutter {
 public:
  enum class Take : std::uint8_t { Subtree, SubtreeAlone, OwnPaint };

  Cutter(Cutout& cutout, Take take) : cutout_(cutout), take_(take) {}

  void cut(const LiveNode& node) {
    cutout_.name = node.origin->name;
    cutout_.node = node.index;
    cutout_.shown = node.visibility == Visibility::Shown;
    cutout_.contested = std::ranges::count_if(node.rules, [](const Rule* rule) {
                          return rule->settings.visibility.has_value();
                        }) > 1;
    cutout_.bounded = !node.mask;
    cutout_.crossed = false;
    cutout_.sources.assign(1, node.items.ids.front());
    put(Group{}, 0);
    const std::optional<std::size_t> host = place_for(node);
    const std::size_t first = size_;
    if (host && node.visibility != Visibility::Gone) {
      copy_entry(node, 0, *host, node.visibility == Visibility::Dark && node.look.opacity > 0);
    }
    auto& entries = cutout_.drawing.entries;
    cutout_.changed |= entries.size() != size_;
    entries.resize(size_);
    if (cutout_.changed) cutout_.ink = cutout_.drawing.ink(Rect::none(), first);
  }

 private:
  std::size_t put(const Item& item, std::size_t parent) {
    auto& entries = cutout_.drawing.entries;
    if (size_ == entries.size()) {
      entries.push_back({item, parent});
      cutout_.changed = true;
    } else if (entries[size_].parent != parent || entries[size_].item != item) {
      entries[size_] = {item, parent};
      cutout_.changed = true;
    }
    return size_++;
  }

  /// Puts what the node's ancestors do to it. Gives the group that takes it, unless that is hidden.
  std::optional<std::size_t> place_for(const LiveNode& node) {
    if (!node.parent) return 0;
    const auto& slot = node.parent->items.drawing.children;
    std::optional<std::size_t> host = slot ? place_for(*node.parent) : std::nullopt;
    if (host) host = put_groups_down_to(*node.parent, slot->host, host);
    const LiveNode* mask = host && take_ != Take::SubtreeAlone ? mask_of(node) : nullptr;
    if (!mask) return host;
    in_layer_ = true;
    return put_mask(*mask, *host);
  }

  std::optional<std::size_t> put_groups_down_to(const LiveNode& node, std::size_t entry,
                                                std::optional<std::size_t> host) {
    const auto& entries = node.items.drawing.entries;
    if (entry > 0) host = put_groups_down_to(node, entries[entry].parent, host);
    const auto& group = std::get<Group>(entries[entry].item);
    cutout_.sources.push_back(node.items.ids[entry]);
    if (!host || (!group.visible && take_ != Take::SubtreeAlone)) return std::nullopt;
    if (take_ == Take::SubtreeAlone) return put(Group{.transform = group.transform}, *host);
    cutout_.bounded &= group.blend == BlendMode::Normal;
    in_layer_ |= group.opacity < 1 || group.blur_sigma > 0;
    return put(Group{.transform = group.transform,
                     .clip = group.clip,
                     .opacity = group.opacity,
                     .blur_sigma = group.blur_sigma},
               *host);
  }

  std::size_t put_mask(const LiveNode& mask, std::size_t host) {
    cutout_.sources.push_back(mask.mask->id);
    const std::size_t group = put(mask.mask->group, host);
    const Take take = std::exchange(take_, Take::Subtree);
    copy_entry(mask, 0, group);
    take_ = take;
    return group;
  }

  void copy_children(const LiveNode& node, std::size_t host) {
    if (take_ == Take::OwnPaint) return;
    std::size_t group = host;
    for (std::size_t place = 0; place < node.children.size(); ++place) {
      const LiveNode& child = painted_child(node, place);
      if (child.mask) {
        group = put_mask(child, host);
      } else if (child.is_painted()) {
        copy_entry(child, 0, group);
      }
    }
  }

  void copy_entry(const LiveNode& node, std::size_t entry, std::size_t host, bool light = false) {
    const Drawing& drawing = node.items.drawing;
    const Item& item = drawing.entries[entry].item;
    cutout_.sources.push_back(node.items.ids[entry]);
    const auto* group = std::get_if<Group>(&item);
    if (!group) {
      put(item, host);
      return;
    }
    const std::size_t copy = light ? put_lit(*group, host) : put(item, host);
    if (!group->visible && !light) return;
    cutout_.bounded &=
        group->blend == BlendMode::Normal || (group->blend < BlendMode::Difference && !in_layer_);
    for (std::size_t next = entry + 1; next <= drawing.entries.size(); ++next) {
      if (drawing.children == Drawing::Slot{entry, next}) copy_children(node, copy);
      if (next < drawing.entries.size() && drawing.entries[next].parent == entry) {
        copy_entry(node, next, copy);
      }
    }
  }

  std::size_t put_lit(Group group, std::size_t host) {
    group.visible = true;
    return put(std::move(group), host);
  }

  Cutout& cutout_;
  Take take_;
  std::size_t size_ = 0;
  /// An ancestor keeps blend modes from reaching the background.
  bool in_layer_ = false;
};

Cutout& next_cutout(std::vector<Cutout>& cutouts, std::size_t& count) {
  return count++ < cutouts.size() ? cutouts[count - 1] : cutouts.emplace_back();
}

bool lies_in_component(const LiveNode& node, const std::string& key) {
  for (const LiveNode* above = &node; above; above = above->parent) {
    if (above->embedding && above->embedding->key == key) return true;
  }
  return false;
}

/// From the space of the node's children to the target's pixels.
Transform children_to_target(const LiveNode* node) {
  Transform to_target;
  for (; node; node = node->parent) {
    to_target = node->to_parent * Transform::translate(-node->scroll) * to_target;
  }
  return to_target;
}

/// Calls `visit(node, box)` for the node and all in it that are shown, with a box in the target's
/// pixels that holds the node's own paint.
template <typename Visit>
void visit_shown(const LiveNode& node, const Transform& to_target, const Visit& visit) {
  if (!node.is_painted()) return;
  const Drawing& drawing = node.items.drawing;
  const auto* top = std::get_if<Group>(&drawing.entries.front().item);
  if (node.mask || (top && !top->visible)) return;
  // A lone draw has no group of its own, so Drawing::ink() does not apply.
  const Rect own =
      top ? drawing.ink(Rect::none())
          : node.to_parent.map_bounds(Rect::of(node.look.size).grown(node.look.stroke_width + 1));
  if (!own.empty()) visit(node, to_target.map_bounds(own));
  const Transform inner = to_target * node.to_parent * Transform::translate(-node.scroll);
  for (const LiveNode* child : node.children) visit_shown(*child, inner, visit);
}

/// Neither is in front of the other if one holds the other.
bool is_in_front(const LiveNode* node, const LiveNode* other) {
  while (node->depth > other->depth) node = node->parent;
  while (other->depth > node->depth) other = other->parent;
  if (node == other) return false;
  while (node->parent != other->parent) {
    node = node->parent;
    other = other->parent;
  }
  return paint_place_of(*node) > paint_place_of(*other);
}

}  // namespace

void cut_out_nodes(const LiveTree& tree, const Watchers& nodes, CutoutSet& set) {
  std::size_t count = 0;
  for (const NodeIndex index : nodes) {
    const LiveNode& node = *tree.find(index);
    if (!node.is_painted()) continue;
    if (!set.component_key.empty() && !lies_in_component(node, set.component_key)) continue;
    Cutter(next_cutout(set.cutouts, count),
           set.alone ? Cutter::Take::SubtreeAlone : Cutter::Take::Subtree)
        .cut(node);
  }
  set.cutouts.resize(count);
}

void mark_crossed_cutouts(const LiveTree& tree, std::span<CutoutSet> sets) {
  for (const NodeIndex index : tree.moving) {
    const LiveNode& mover = *tree.find(index);
    Rect area = Rect::none();
    visit_shown(mover, children_to_target(mover.parent),
                [&](const LiveNode&, const Rect& box) { area = area.united(box); });
    for (CutoutSet& set : sets) {
      for (Cutout& cutout : set.cutouts) {
        cutout.crossed |=
            !area.intersected(cutout.ink).empty() && is_in_front(&mover, tree.find(cutout.node));
      }
    }
  }
}

void cut_out_nodes_in_front(const LiveTree& tree, const Cutout& covered,
                            std::vector<Cutout>& covers) {
  std::size_t count = 0;
  const auto cut_if_near = [&](const LiveNode& node, const Rect& box) {
    if (box.intersected(covered.ink).empty()) return;
    Cutter(next_cutout(covers, count), Cutter::Take::OwnPaint).cut(node);
  };
  for (const LiveNode* node = tree.find(covered.node); node->parent; node = node->parent) {
    const LiveNode& parent = *node->parent;
    const Transform to_target = children_to_target(&parent);
    for (std::size_t place = paint_place_of(*node) + 1; place < parent.children.size(); ++place) {
      visit_shown(painted_child(parent, place), to_target, cut_if_near);
    }
  }
  covers.resize(count);
}

}  // namespace steadylight::scene
