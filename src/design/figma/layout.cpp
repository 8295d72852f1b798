#include <algorithm>
#include <cmath>

#include "design/figma/layer.h"
#include "design/reading.h"

namespace steadylight::design::figma {
namespace {

/// Smaller differences from the stored geometry are rounding.
constexpr float kSlack = 0.01F;

/// Lets one function serve for x and for y.
struct Axis {
  float Rect::* low;
  float Rect::* high;
  float Size::* extent;
  float Sides<float>::* before;
  float Sides<float>::* after;
  Length Sides<Length>::* inset_before;
  Length Sides<Length>::* inset_after;
  Length Layout::* size;
  Length Layout::* least;
  Length Layout::* most;
  std::optional<float> Layout::* drawn;
  std::string_view stack_mode;
  std::string_view constraint;
  std::string_view coordinate;
  std::string_view box_extent;
  std::string_view least_name;
  std::string_view most_name;

  float extent_of(const Node& node) const { return node.designed_box.size().*extent; }
  float padding_of(const Layout& layout) const {
    return layout.padding.*before + layout.padding.*after;
  }
};

constexpr Axis kAcross{&Rect::left,
                       &Rect::right,
                       &Size::width,
                       &Sides<float>::left,
                       &Sides<float>::right,
                       &Sides<Length>::left,
                       &Sides<Length>::right,
                       &Layout::width,
                       &Layout::min_width,
                       &Layout::max_width,
                       &Layout::drawn_width,
                       "HORIZONTAL",
                       "horizontal",
                       "x",
                       "width",
                       "minWidth",
                       "maxWidth"};
constexpr Axis kDown{&Rect::top,
                     &Rect::bottom,
                     &Size::height,
                     &Sides<float>::top,
                     &Sides<float>::bottom,
                     &Sides<Length>::top,
                     &Sides<Length>::bottom,
                     &Layout::height,
                     &Layout::min_height,
                     &Layout::max_height,
                     &Layout::drawn_height,
                     "VERTICAL",
                     "vertical",
                     "y",
                     "height",
                     "minHeight",
                     "maxHeight"};

bool is_stack(const Value& layer) {
  const std::string_view mode = layer["layoutMode"].text;
  return mode == kAcross.stack_mode || mode == kDown.stack_mode;
}

bool is_grid(const Value& layer) {
  return layer["layoutMode"].text == "GRID";
}

bool is_in_flow(const Node& child) {
  return !child.layout.absolute && child.visible.value;
}

bool is_upright(const Node& node) {
  const Size box = node.designed_box.size();
  return std::abs(node.transform.b) + std::abs(node.transform.c) < 1e-4F &&
         std::abs(box.width - node.size.width) < kSlack &&
         std::abs(box.height - node.size.height) < kSlack;
}

void read_padding(const Value& layer, Node& node) {
  const Stroke& stroke = node.style.stroke;
  const bool takes_room = layer["strokesIncludedInLayout"].flag() && !stroke.paints.empty() &&
                          stroke.align == StrokeAlign::Inside;
  const float all = stroke.style.width;
  const Sides<float> border =
      takes_room ? stroke.sides.value_or(Sides<float>{all, all, all, all}) : Sides<float>();
  std::size_t index = 0;
  const auto side = [&](std::string_view name, float extra) {
    const float padding = layer[name].number();
    bind(layer["boundVariables"][name], {Field::Padding, index++, {}, padding, extra}, node);
    return padding + extra;
  };
  node.layout.padding = {side("paddingLeft", border.left), side("paddingTop", border.top),
                         side("paddingRight", border.right), side("paddingBottom", border.bottom)};
}

void read_stack_rules(const Value& layer, Layout& layout) {
  layout.direction = layer["layoutMode"].text == "VERTICAL" ? Direction::Column : Direction::Row;
  const auto distribution = [](const Value& name) {
    return name.choose<Distribute>({{"CENTER", Distribute::Centre},
                                    {"MAX", Distribute::End},
                                    {"SPACE_BETWEEN", Distribute::Between},
                                    {"SPACE_EVENLY", Distribute::Between}},
                                   Distribute::Start);
  };
  const Value& counter = layer["counterAxisAlignItems"];
  layout.justify_content = distribution(layer["primaryAxisAlignItems"]);
  // A baseline needs fonts. keep_stored_places() makes up for it.
  layout.align_items =
      counter.choose<Align>({{"CENTER", Align::Centre}, {"MAX", Align::End}}, Align::Start);
  const float spacing = layer["itemSpacing"].number();
  layout.gap = layout.justify_content == Distribute::Between ? 0 : spacing;
  if (layer["layoutWrap"].text != "WRAP" || layout.direction != Direction::Row) return;
  layout.wrap = Wrap::Wrap;
  const bool spreads = layer["counterAxisAlignContent"].text == "SPACE_BETWEEN";
  layout.align_content = spreads ? Distribute::Between : distribution(counter);
  layout.line_gap = spreads ? 0 : layer["counterAxisSpacing"].number(spacing);
}

/// What flexbox makes of a stack of one line, given the children's stored sizes.
struct Line {
  int count = 0;
  float length = 0;
  float thickness = 0;
  float thickness_unstretched = 0;
  bool grows = false;
};

Line measure_line(const Node& stack, const Axis& main, const Axis& cross) {
  Line line;
  for (const Node& child : stack.children) {
    if (!is_in_flow(child)) continue;
    const float thickness = cross.extent_of(child);
    line.length += main.extent_of(child) + (line.count++ > 0 ? stack.layout.gap : 0);
    line.thickness = std::max(line.thickness, thickness);
    if (!child.layout.align_self) {
      line.thickness_unstretched = std::max(line.thickness_unstretched, thickness);
    }
    line.grows = line.grows || child.layout.grow > 0;
  }
  return line;
}

bool overflows(const Node& node, const Axis& axis) {
  const Line line = measure_line(node, axis, axis);
  const bool is_main = (node.layout.direction == Direction::Row) == (&axis == &kAcross);
  const float content = is_main ? line.length : line.thickness;
  return content + axis.padding_of(node.layout) > axis.extent_of(node) + kSlack;
}

/// Hugs, but never to another size than the stored one while the content is as designed. Flexbox
/// will find that content to be from `least` to `most`.
void hug(float least, float most, const Axis& axis, Node& stack) {
  const float room = axis.extent_of(stack) - axis.padding_of(stack.layout);
  const Length stored = Length::points(axis.extent_of(stack));
  if (most > room + kSlack && stack.layout.*axis.most != stored) return;
  stack.layout.*axis.size = {};
  if (least < room - kSlack) stack.layout.*axis.least = stored;
}

void shift_to_stored_place(float place, const Axis& axis, Node& child) {
  const float shift = child.designed_box.*axis.low - place;
  if (std::abs(shift) > kSlack) child.layout.inset.*axis.inset_before = Length::points(shift);
}

/// Figma differs from flexbox over baselines, strokes that take room, overflow and more. Each child
/// is shifted by what remains, so that it starts on its stored place and still follows changes.
void keep_stored_places(const Line& line, const Axis& main, const Axis& cross, Node& stack) {
  const Layout& layout = stack.layout;
  const float spare = main.extent_of(stack) - main.padding_of(layout) - line.length;
  const float room = cross.extent_of(stack) - cross.padding_of(layout);
  float place = layout.padding.*main.before;
  float gap = layout.gap;
  if (layout.justify_content == Distribute::Centre) place += spare / 2;
  if (layout.justify_content == Distribute::End) place += spare;
  if (layout.justify_content == Distribute::Between && line.count > 1) {
    gap += std::max(0.0F, spare) / static_cast<float>(line.count - 1);
  }
  for (Node& child : stack.children) {
    if (!is_in_flow(child)) continue;
    const Align align = child.layout.align_self.value_or(layout.align_items);
    const float share = align == Align::Centre ? 0.5F : align == Align::End ? 1 : 0;
    const float free = room - cross.extent_of(child);
    shift_to_stored_place(place, main, child);
    shift_to_stored_place(layout.padding.*cross.before + free * share, cross, child);
    place += main.extent_of(child) + gap;
    if (child.layout.grow > 0 && std::abs(spare) > kSlack) {
      child.layout.grow = child.layout.shrink = 0;
      child.layout.*main.size = std::exchange(child.layout.basis, {});
    }
    // In Figma, what a stretched child holds never widens its parent.
    const bool widens = (layout.*cross.size).is_auto() && overflows(child, cross);
    if (align == Align::Stretch && (std::abs(free) > kSlack || widens)) {
      child.layout.*cross.size = Length::points(cross.extent_of(child));
    }
  }
}

void read_limits(const Value& layer, const Axis& axis, Node& node) {
  const float extent = axis.extent_of(node);
  node.layout.*axis.size = Length::points(extent);
  if (const float least = layer[axis.least_name].number(); least > 0) {
    node.layout.*axis.least = Length::points(std::min(least, extent));
  }
  if (const float most = layer[axis.most_name].number(); most > 0) {
    node.layout.*axis.most = Length::points(std::max(most, extent));
  }
}

void constrain(std::string_view rule, float parent, bool may_resize, const Axis& axis, Node& node) {
  Layout& layout = node.layout;
  const float before = node.designed_box.*axis.low;
  const float after = parent - node.designed_box.*axis.high;
  const bool stretches = may_resize && (rule == "LEFT_RIGHT" || rule == "TOP_BOTTOM");
  if (rule == "SCALE" && may_resize && parent > 0) {
    layout.inset.*axis.inset_before = Length::fraction(before / parent);
    layout.inset.*axis.inset_after = Length::fraction(after / parent);
    layout.*axis.size = {};
  } else if (rule == "CENTER") {
    layout.inset.*axis.inset_before = Length::fraction(0.5F);
    layout.margin.*axis.before = before - parent / 2;
  } else if (rule == "RIGHT" || rule == "BOTTOM") {
    layout.inset.*axis.inset_after = Length::points(0);
    layout.margin.*axis.after = after;
  } else {
    layout.inset.*axis.inset_before = Length::points(0);
    layout.margin.*axis.before = before;
  }
  if (!stretches) return;
  layout.inset.*axis.inset_after = Length::points(0);
  layout.margin.*axis.after = after;
  layout.*axis.size = {};
}

/// The rule that constrain() gave a layer.
std::string_view constraint_of(const Layout& layout, const Axis& axis) {
  const Length before = layout.inset.*axis.inset_before;
  const bool keeps_distance = before == Length::points(0);
  if (before.is_auto()) return "RIGHT";
  if ((layout.inset.*axis.inset_after).is_auto()) return keeps_distance ? "LEFT" : "CENTER";
  return keeps_distance ? "LEFT_RIGHT" : "SCALE";
}

/// A group has no constraints of its own: those of its layers refer to the frame about it. If they
/// differ, the group passes the frame's change of size on to them.
std::string_view group_constraint(const Node& group, const Axis& axis) {
  std::string_view shared;
  for (const Node& child : group.children) {
    const std::string_view rule = constraint_of(child.layout, axis);
    if (rule == "SCALE") return rule;
    shared = shared.empty() || shared == rule ? rule : "LEFT_RIGHT";
  }
  return shared;
}

/// Without auto layout about it, a text that resizes keeps the edge or centre that it is aligned
/// to. So it keeps its box, and overflows that.
void size_text(const Value& layer, Node& node) {
  const std::string_view resize = layer["style"]["textAutoResize"].text;
  const bool is_free = node.layout.absolute;
  if (!node.text->wraps && !(is_free && node.text->align != TextAlign::Left))
    node.layout.width = {};
  if (resize.ends_with("HEIGHT") && !(is_free && node.text->vertical_align != VerticalAlign::Top)) {
    node.layout.height = {};
  }
}

void place_in_stack(const Value& layer, const Value& parent, const Axis& axis, Node& node) {
  Layout& layout = node.layout;
  if (!fills_parent(layer, parent, &axis == &kAcross)) return;
  if (is_grid(parent)) {
    (&axis == &kAcross ? layout.column : layout.row).align = Align::Stretch;
  } else if (parent["layoutMode"].text == axis.stack_mode) {
    // Starting from the stored size shares out a change as Figma does, whatever the padding.
    layout.basis = Length::points(axis.extent_of(node));
    layout.grow = layout.shrink = 1;
  } else {
    layout.align_self = Align::Stretch;
  }
  layout.*axis.size = {};
}

/// A turned or scaled node keeps its size. Layout gives it its bounding box, while its children
/// belong in its own size.
void fix_transformed(const Axis& axis, Node& node) {
  Layout& layout = node.layout;
  layout.*axis.size = Length::points(axis.extent_of(node));
  layout.*axis.least = layout.*axis.most = {};
  layout.*axis.drawn = node.size.*axis.extent;
  for (Node& child : node.children) {
    Layout& inner = child.layout;
    if (!inner.absolute) continue;
    if (!(inner.inset.*axis.inset_after).is_auto()) {
      inner.*axis.size = Length::points(axis.extent_of(child));
    }
    inner.inset.*axis.inset_after = {};
    inner.margin.*axis.after = 0;
    constrain("", 0, false, axis, child);
  }
}

/// For a grid that we cannot lay out.
void pin_children(Node& grid) {
  note_undrawn(grid, "changes of layout in this grid (its layers keep their designed places)");
  for (Node& child : grid.children) {
    if (std::exchange(child.layout.absolute, true)) continue;
    for (const Axis* axis : {&kAcross, &kDown}) {
      child.layout.*axis->size = Length::points(axis->extent_of(child));
      constrain("", 0, false, *axis, child);
    }
  }
}

void note_lost_wrap(const Value& layer, const Axis& main, Node& stack) {
  if (layer["layoutWrap"].text == "WRAP" && overflows(stack, main)) {
    note_undrawn(stack, "new line breaks in a column or a rotated frame that wraps");
  }
}

}  // namespace

bool fills_parent(const Value& layer, const Value& parent, bool across) {
  if (layer[across ? "layoutSizingHorizontal" : "layoutSizingVertical"].text == "FILL") return true;
  const bool is_main = across != (parent["layoutMode"].text == kDown.stack_mode);
  return is_main ? layer["layoutGrow"].number() > 0 : layer["layoutAlign"].text == "STRETCH";
}

bool hugs_content(const Value& layer, bool across) {
  const bool is_main = across != (layer["layoutMode"].text == kDown.stack_mode);
  const Value& mode = layer[is_main ? "primaryAxisSizingMode" : "counterAxisSizingMode"];
  const Value& sizing = layer[across ? "layoutSizingHorizontal" : "layoutSizingVertical"];
  return sizing.text == "HUG" || (mode.text != "FIXED" && sizing.text != "FIXED");
}

void read_stack(const Value& layer, Node& node) {
  for (const Axis* axis : {&kAcross, &kDown}) read_limits(layer, *axis, node);
  node.layout.align_items = Align::Start;
  if (!is_stack(layer) && !is_grid(layer)) return;
  read_padding(layer, node);
  if (is_grid(layer)) {
    if (!is_upright(node) || !read_grid(layer, node)) pin_children(node);
    return;
  }
  read_stack_rules(layer, node.layout);
  node.first_child_on_top = layer["itemReverseZIndex"].flag();
  const bool is_row = node.layout.direction == Direction::Row;
  const Axis& main = is_row ? kAcross : kDown;
  const Axis& cross = is_row ? kDown : kAcross;
  const bool hugs_cross = hugs_content(layer, !is_row);
  if (!is_upright(node)) node.layout.wrap = Wrap::None;
  if (node.layout.wrap == Wrap::Wrap) {
    if (hugs_cross) node.layout.*cross.size = {};
    return;
  }
  const Line line = measure_line(node, main, cross);
  note_lost_wrap(layer, main, node);
  if (hugs_content(layer, is_row) && !line.grows) hug(line.length, line.length, main, node);
  if (hugs_cross) hug(line.thickness_unstretched, line.thickness, cross, node);
  keep_stored_places(line, main, cross, node);
}

void read_placement(const Value& layer, const Value& parent, Node& node) {
  Layout& layout = node.layout;
  const bool is_arranged = is_stack(parent) || is_grid(parent);
  layout.absolute = parent && (!is_arranged || layer["layoutPositioning"].text == "ABSOLUTE");
  if (is_grid(parent)) read_cell(layer, node);
  if (node.text) size_text(layer, node);
  const bool upright = is_upright(node);
  for (const Axis* axis : {&kAcross, &kDown}) {
    const std::string_view rule = layer["type"].text == "GROUP" && upright
                                      ? group_constraint(node, *axis)
                                      : layer["constraints"][axis->constraint].text;
    if (!upright) fix_transformed(*axis, node);
    if (!layout.absolute) {
      if (parent && upright) place_in_stack(layer, parent, *axis, node);
      continue;
    }
    const float room = parent["size"][axis->coordinate].number(
        parent["absoluteBoundingBox"][axis->box_extent].number());
    const bool on_page = parent["type"].text == "CANVAS";
    constrain(on_page ? "" : rule, room, upright, *axis, node);
  }
}

}  // namespace steadylight::design::figma
