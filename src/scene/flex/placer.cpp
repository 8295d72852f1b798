#include "scene/flex/placer.h"

#include "scene/flex/arranger.h"
#include "scene/flex/grid.h"

namespace steadylight::scene::flex {
namespace {

float shift_between(Length before, Length after, float whole) {
  return known_or(resolve(before, whole), known_or(-resolve(after, whole), 0));
}

// What turns an offset in the parent's inside into a position.
Point flow_origin(const Node& child) {
  const Slot& parent = child.parent->slot;
  const Space space = parent.inside();
  const Edges& inset = child.style.inset;
  return {parent.padding.left + shift_between(inset.left, inset.right, space.width),
          parent.padding.top +
              shift_between(inset.top, inset.bottom, space.is_definite ? space.height : kUnknown)};
}

/// One axis of an absolute node.
struct Anchor {
  /// The room for the node and its margins, and the share of what is spare that goes before them.
  float from = 0;
  float to = 0;
  float share = 0;
  /// Whether it has both insets.
  bool stretches = false;

  float room() const { return to - from; }
  float position(const Extent& extent, float size) const {
    return from + share * (room() - size - extent.margins()) + extent.margin_before;
  }
};

// Without insets, a node goes where it would if it were alone in its parent's flow.
float share_without_insets(const Item& item, bool is_horizontal) {
  const Node& parent = *item.node->parent;
  if (parent.is_row() == is_horizontal) {
    const float share = distribute(parent.style.justify_content, 1, 1, false).first;
    return parent.is_reversed() ? 1 - share : share;
  }
  if (item.align == Align::Baseline) return 0;
  const float share = aligned_offset(item.align, 1);
  return parent.style.wrap == Wrap::Reversed ? 1 - share : share;
}

Anchor anchor_of(const Item& item, bool is_horizontal) {
  const Slot& parent = item.node->parent->slot;
  const Edges& inset = item.node->style.inset;
  const float whole = is_horizontal ? parent.size.width : parent.size.height;
  const float before = resolve(is_horizontal ? inset.left : inset.top, whole);
  const float after = resolve(is_horizontal ? inset.right : inset.bottom, whole);
  if (is_known(before))
    return {before, std::max(before, whole - known_or(after, 0)), 0, is_known(after)};
  if (is_known(after)) return {0, whole - after, 1};
  const float start = is_horizontal ? parent.padding.left : parent.padding.top;
  const float end = whole - (is_horizontal ? parent.padding.right : parent.padding.bottom);
  const float share = share_without_insets(item, is_horizontal);
  if (share == 0) return {start, whole, 0};
  if (share == 1) return {0, end, 1};
  const float padding = std::min(start, whole - end);
  return {start - padding, end + padding, share};
}

Slot slot_outside_flow(Sizer& sizer, Item item, Anchor x, Anchor y) {
  const float width = x.stretches && !is_known(item.x.size)
                          ? item.x.clamp(x.room() - item.x.margins())
                          : sizer.fitted_width(item, x.room());
  const float given = known_or(item.y.size, y.stretches ? y.room() - item.y.margins() : kUnknown);
  const float height = item.y.clamp(is_known(given) ? given : sizer.content_height(item, width));
  item.has_definite_height = is_known(given);
  return item.slot({x.position(item.x, width), y.position(item.y, height)}, {width, height});
}

float fraction_of(float length) {
  return length - std::floor(length);
}

}  // namespace

void Placer::place_root(Node& root) {
  const Anchor anywhere{0, kEndless};
  Slot slot = slot_outside_flow(sizer_, Item(root, {}), anywhere, anywhere);
  slot.position = {};
  place(root, slot);
}

void Placer::place_absolute(Node& node) {
  const Size parent = node.parent->slot.size;
  const Item item(node, {parent.width, parent.height, true});
  place(node, slot_outside_flow(sizer_, item, anchor_of(item, true), anchor_of(item, false)));
}

void Placer::place_across_column(Node& node) {
  const Space space = node.parent->slot.inside();
  const Item item(node, space);
  Slot slot = node.slot;
  slot.size.width = width_in_column(sizer_, item, space.width);
  const float spare = space.width - slot.size.width - item.x.margins();
  slot.position.x = aligned_offset(item.align, spare) + item.x.margin_before + flow_origin(node).x;
  place(node, slot);
}

void Placer::place(Node& node, const Slot& slot) {
  Point phase;
  if (rounding_ == Rounding::WholeUnits && node.parent != nullptr) {
    phase = node.parent->phase + slot.position;
    phase = {fraction_of(phase.x), fraction_of(phase.y)};
  }
  node.is_all_stale |=
      slot.size != node.slot.size || slot.padding != node.slot.padding || phase != node.phase;
  node.is_flow_stale |= node.is_all_stale || slot.inside() != node.slot.inside();
  node.slot = slot;
  node.phase = phase;
  node.is_queued = false;
  report(node);
  if (std::exchange(node.is_flow_stale, false) && !node.flow.empty()) place_flow(node);
  if (!std::exchange(node.is_all_stale, false)) return;
  for (Node* child : node.children) {
    if (child->style.absolute && !child->style.hidden) place_absolute(*child);
  }
}

void Placer::place_flow(Node& node) {
  const Sizer::Scratch scratch(sizer_);
  if (node.style.grid) {
    GridArranger(sizer_, node, scratch.flow).arrange(node.slot.inside());
  } else {
    Arranger(sizer_, node, node.slot.inside(), scratch.flow).arrange();
  }
  for (const Item& item : scratch.flow.items) {
    Slot slot = slot_in_flow(item, node.is_row());
    slot.position = slot.position + flow_origin(*item.node);
    place(*item.node, slot);
  }
}

void Placer::report(Node& node) {
  Box box{node.slot.position, node.slot.size};
  if (rounding_ == Rounding::WholeUnits) {
    const auto between_edges = [](float phase, float size) {
      return std::round(phase + size) - std::round(phase);
    };
    box = {{std::round(box.position.x), std::round(box.position.y)},
           {between_edges(node.phase.x, box.size.width),
            between_edges(node.phase.y, box.size.height)}};
  }
  if (!std::exchange(node.is_reported, true) || box != node.box) moved.push_back(node.id);
  node.box = box;
}

}  // namespace steadylight::scene::flex
