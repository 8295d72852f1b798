#include "scene/flex/item.h"

namespace steadylight::scene::flex {
namespace {

Sides resolve_sides(const Edges& edges, float width, float least) {
  const auto side = [&](Length length) {
    return std::max(known_or(resolve(length, width), 0), least);
  };
  return {side(edges.left), side(edges.top), side(edges.right), side(edges.bottom)};
}

Extent extent_within(Length size, Length least, Length most, float whole, float padding) {
  return {.size = resolve(size, whole),
          .least = std::max(known_or(resolve(least, whole), 0), padding),
          .most = known_or(resolve(most, whole), kEndless),
          .padding = padding};
}

/// Section 9.7 of CSS Flexible Box Layout, for one line.
class LineFlexer {
 public:
  LineFlexer(std::span<Item> line, bool is_row, float room)
      : line_(line), is_row_(is_row), room_(room) {
    float wanted = 0;
    for (const Item& item : line_) wanted += item.main + item.along(is_row_).margins();
    grows_ = wanted < room;
    for (Item& item : line_) {
      item.is_frozen =
          factor(item) <= 0 || (grows_ ? item.base > item.main : item.base < item.main);
    }
    first_spare_ = spare();
  }

  /// Each round freezes at least one item. False once all are frozen.
  bool share_out() {
    float factors = 0, weights = 0;
    for (const Item& item : line_) {
      factors += item.is_frozen ? 0 : factor(item);
      weights += item.is_frozen ? 0 : weight(item);
    }
    if (!(factors > 0)) return false;
    float to_share = spare();
    if (factors < 1 && std::abs(first_spare_ * factors) < std::abs(to_share)) {
      to_share = first_spare_ * factors;
    }
    const float per_weight = weights > 0 && grows_ == (to_share > 0) ? to_share / weights : 0;
    const auto violation = [&](const Item& item) {
      return item.main - (item.base + per_weight * weight(item));
    };
    float total = 0;
    for (Item& item : line_) {
      if (item.is_frozen) continue;
      item.main = item.along(is_row_).clamp(item.base + per_weight * weight(item));
      total += violation(item);
    }
    if (total == 0 || !std::isfinite(total)) return false;
    for (Item& item : line_) {
      if (total > 0 ? violation(item) > 0 : violation(item) < 0) item.is_frozen = true;
    }
    return true;
  }

 private:
  float factor(const Item& item) const {
    return grows_ ? item.node->style.grow : item.node->style.shrink;
  }
  float weight(const Item& item) const {
    return grows_ ? factor(item) : factor(item) * (item.base - item.along(is_row_).padding);
  }
  float spare() const {
    float left = room_;
    for (const Item& item : line_) {
      left -= (item.is_frozen ? item.main : item.base) + item.along(is_row_).margins();
    }
    return left;
  }

  std::span<Item> line_;
  bool is_row_;
  float room_;
  bool grows_ = false;
  float first_spare_ = 0;
};

}  // namespace

float resolve(Length length, float whole) {
  if (length.is_auto()) return kUnknown;
  return length.unit == Length::Unit::Points ? length.value : length.value * whole;
}

Item::Item(Node& child, const Space& parent)
    : node(&child), padding(resolve_sides(child.style.padding, parent.width, 0)) {
  const Style& style = child.style;
  const float height = parent.is_definite ? parent.height : kUnknown;
  x = extent_within(style.width, style.min_width, style.max_width, parent.width, padding.across());
  y = extent_within(style.height, style.min_height, style.max_height, height, padding.down());
  const Sides margin = resolve_sides(style.margin, parent.width, -kEndless);
  x.margin_before = margin.left;
  x.margin_after = margin.right;
  y.margin_before = margin.top;
  y.margin_after = margin.bottom;
  if (child.parent == nullptr) return;
  align = style.align_self == Align::Auto ? child.parent->style.align_items : style.align_self;
  if (align == Align::Auto) align = Align::Stretch;
  if (align == Align::Baseline && !child.parent->is_row()) align = Align::Start;
  const Length cross_size = child.parent->is_row() ? style.height : style.width;
  if (align == Align::Stretch && !cross_size.is_auto()) align = Align::Start;
}

float Item::height_limit() const {
  if (!node->is_wrapping_column()) return kEndless;
  return y.clamp(known_or(y.size, kEndless)) - y.padding;
}

void resolve_flexible_lengths(std::span<Item> line, bool is_row, float room) {
  LineFlexer flexer(line, is_row, room);
  while (flexer.share_out()) {
  }
}

Spacing distribute(Distribute how, float spare, std::size_t count, bool is_reversed) {
  const auto things = static_cast<float>(count);
  // What does not fit around or evenly overflows to the right or bottom.
  const Spacing overflowing{is_reversed ? spare : 0};
  switch (how) {
    case Distribute::End:
      return {spare};
    case Distribute::Centre:
      return {spare / 2};
    case Distribute::Between:
      return {0, spare > 0 && count > 1 ? spare / (things - 1) : 0};
    case Distribute::Around:
      return spare < 0 ? overflowing : Spacing{spare / things / 2, spare / things};
    case Distribute::Evenly:
      return spare < 0 ? overflowing : Spacing{spare / (things + 1), spare / (things + 1)};
    default:
      return {};
  }
}

float aligned_offset(Align align, float spare) {
  if (align == Align::End) return spare;
  return align == Align::Centre ? spare / 2 : 0;
}

}  // namespace steadylight::scene::flex
