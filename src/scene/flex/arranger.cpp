#include "scene/flex/arranger.h"

namespace steadylight::scene::flex {

float width_in_column(Sizer& sizer, const Item& item, float room) {
  if (item.align == Align::Stretch && !item.node->parent->wraps()) {
    return item.x.clamp(room - item.x.margins());
  }
  return sizer.fitted_width(item, room);
}

Slot slot_in_flow(const Item& item, bool is_row) {
  if (is_row) return item.slot({item.main_offset, item.cross_offset}, {item.main, item.cross});
  Slot slot = item.slot({item.cross_offset, item.main_offset}, {item.cross, item.main});
  const bool is_one_hugged_line = item.main == item.base && slot.height_limit == kEndless;
  if (item.node->is_wrapping_column() && !is_one_hugged_line) {
    slot.height_limit = item.main - item.y.padding;
  }
  return slot;
}

Arranger::Arranger(Sizer& sizer, Node& node, const Space& space, Flow& flow)
    : sizer_(sizer),
      node_(node),
      style_(node.style),
      space_(space),
      flow_(flow),
      is_row_(node.is_row()),
      main_size_(is_row_ ? space.width : space.height),
      cross_size_(is_row_ ? space.height : space.width) {
  collect_items();
  break_lines();
}

float Arranger::content_height() {
  if (is_row_) {
    flex_lines();
    measure_lines();
    return total_thickness();
  }
  float longest = 0;
  for (const FlowLine& line : flow_.lines) longest = std::max(longest, line.length);
  return longest;
}

float Arranger::content_width() {
  measure_lines();
  return total_thickness();
}

void Arranger::arrange() {
  flex_lines();
  measure_lines();
  place_lines();
  for (const FlowLine& line : flow_.lines) {
    place_along(line);
    place_across(line);
  }
}

void Arranger::collect_items() {
  const float whole = is_row_ || space_.is_definite ? main_size_ : kUnknown;
  for (Node* child : node_.flow) {
    Item& item = flow_.items.emplace_back(*child, space_);
    const Extent& along = item.along(is_row_);
    if (!is_row_) item.cross = width_in_column(sizer_, item, cross_size_);
    item.base = child->style.basis.is_auto() ? along.size : resolve(child->style.basis, whole);
    item.has_definite_height =
        is_row_ ? is_known(item.y.size) : space_.is_definite || is_known(item.base);
    if (!is_known(item.base)) {
      item.base = is_row_ ? sizer_.natural_width(item) : sizer_.content_height(item, item.cross);
    }
    item.base = std::max(item.base, along.padding);
    item.main = along.clamp(item.base);
  }
}

void Arranger::break_lines() {
  // Items that fill a line exactly must stay in it, whatever their sum rounds to.
  constexpr float kSlack = 1.0F / 128;
  const float room = is_row_ || space_.is_definite ? main_size_ : space_.height_limit;
  const float limit = node_.wraps() ? room + kSlack : kEndless;
  for (Item& item : flow_.items) {
    const float length = item.main + item.along(is_row_).margins();
    FlowLine* line = flow_.lines.empty() ? nullptr : &flow_.lines.back();
    if (line == nullptr || line->length + style_.main_gap + length > limit) {
      flow_.lines.push_back({{&item, 1}, length});
    } else {
      line->items = {line->items.data(), line->items.size() + 1};
      line->length += style_.main_gap + length;
    }
  }
}

void Arranger::flex_lines() {
  for (FlowLine& line : flow_.lines) {
    const float gaps = style_.main_gap * static_cast<float>(line.items.size() - 1);
    resolve_flexible_lengths(line.items, is_row_, main_size_ - gaps);
    line.length = gaps;
    for (Item& item : line.items) {
      line.length += item.main + item.along(is_row_).margins();
      if (is_row_) size_in_row(item);
    }
  }
}

void Arranger::size_in_row(Item& item) {
  if (item.align == Align::Stretch && !node_.wraps() && is_known(cross_size_)) return;
  item.cross =
      item.y.clamp(is_known(item.y.size) ? item.y.size : sizer_.content_height(item, item.main));
  if (item.align == Align::Baseline) {
    item.baseline = sizer_.baseline(*item.node, slot_in_flow(item, true));
  }
}

void Arranger::measure_lines() {
  for (FlowLine& line : flow_.lines) {
    float descent = -kEndless;
    for (Item& item : line.items) {
      const float outer = item.cross + item.across(is_row_).margins();
      line.thickness = std::max(line.thickness, outer);
      if (item.align != Align::Baseline) continue;
      item.baseline += item.across(is_row_).margin_before;
      const float ascent = style_.wrap == Wrap::Reversed ? outer - item.baseline : item.baseline;
      line.ascent = std::max(line.ascent, ascent);
      descent = std::max(descent, outer - ascent);
    }
    line.thickness = std::max(line.thickness, line.ascent + descent);
  }
}

float Arranger::total_thickness() const {
  float total = -style_.cross_gap;
  for (const FlowLine& line : flow_.lines) total += line.thickness + style_.cross_gap;
  return total;
}

void Arranger::place_lines() {
  if (!node_.wraps()) {
    flow_.lines.front().thickness = cross_size_;
    return;
  }
  const bool is_reversed = style_.wrap == Wrap::Reversed;
  const float spare = cross_size_ - total_thickness();
  const Spacing spacing = distribute(style_.align_content, spare, flow_.lines.size(), is_reversed);
  float offset = spacing.first;
  for (FlowLine& line : flow_.lines) {
    if (style_.align_content == Distribute::Stretch && spare > 0) {
      line.thickness += spare / static_cast<float>(flow_.lines.size());
    }
    line.offset = is_reversed ? cross_size_ - offset - line.thickness : offset;
    offset += line.thickness + style_.cross_gap + spacing.between;
  }
}

void Arranger::place_along(const FlowLine& line) {
  const Spacing spacing = distribute(style_.justify_content, main_size_ - line.length,
                                     line.items.size(), node_.is_reversed());
  float offset = spacing.first;
  for (Item& item : line.items) {
    const Extent& along = item.along(is_row_);
    const float outer = item.main + along.margins();
    item.main_offset =
        (node_.is_reversed() ? main_size_ - offset - outer : offset) + along.margin_before;
    offset += outer + style_.main_gap + spacing.between;
  }
}

void Arranger::place_across(const FlowLine& line) {
  const bool is_reversed = style_.wrap == Wrap::Reversed;
  for (Item& item : line.items) {
    const Extent& across = item.across(is_row_);
    if (item.align == Align::Stretch) {
      item.cross = across.clamp(line.thickness - across.margins());
      item.has_definite_height |= is_row_;
    } else if (node_.is_wrapping_column()) {
      item.cross = sizer_.fitted_width(item, line.thickness);
    }
    const float spare = line.thickness - item.cross - across.margins();
    float offset = aligned_offset(item.align, spare);
    if (is_reversed) offset = spare - offset;
    if (item.align == Align::Baseline) {
      offset = (is_reversed ? line.thickness - line.ascent : line.ascent) - item.baseline;
    }
    item.cross_offset = line.offset + offset + across.margin_before;
  }
}

}  // namespace steadylight::scene::flex
