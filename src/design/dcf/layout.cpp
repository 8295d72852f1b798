#include <cmath>

#include "design/dcf/decode.h"

namespace steadylight::design::dcf {
namespace {

constexpr int kFillSizing = 3;

/// False for `undefined`.
bool apply_length(const Message& dim, Length& length) {
  if (dim.has(2)) length = {};
  if (dim.has(3)) length = Length::points(dim.number(3));
  if (dim.has(4)) length = Length::fraction(dim.number(4));
  return dim.has(2) || dim.has(3) || dim.has(4);
}

void apply_sides(const Message& rect, Sides<float>& sides) {
  sides.left = rect[1].number(3, sides.left);
  sides.right = rect[2].number(3, sides.right);
  sides.top = rect[3].number(3, sides.top);
  sides.bottom = rect[4].number(3, sides.bottom);
}

void apply_nonzero(float value, float& target) {
  if (value != 0) target = value;
}

/// A size in points is the drawn one; layout takes the bounding box, and ignores the limits.
void fix_extent(std::optional<float> bounding, Length& size, Length& least, Length& most,
                std::optional<float>& drawn) {
  if (size.unit != Length::Unit::Points) return;
  least = most = {};
  if (!bounding) return;
  const float own = drawn.value_or(size.value);
  drawn = std::abs(own - *bounding) > 0.01F ? std::optional(own) : std::nullopt;
  size.value = *bounding;
}

void apply_size(const Message& style, Layout& layout) {
  if (apply_length(style[8], layout.width)) layout.drawn_width.reset();
  if (apply_length(style[9], layout.height)) layout.drawn_height.reset();
  apply_length(style[10], layout.min_width);
  apply_length(style[11], layout.max_width);
  apply_length(style[12], layout.min_height);
  apply_length(style[13], layout.max_height);
  const Message box = style[14];
  const auto extent = [&](int field) {
    return box.has(1) || box.has(2) ? std::optional(box.number(field)) : std::nullopt;
  };
  fix_extent(extent(1), layout.width, layout.min_width, layout.max_width, layout.drawn_width);
  fix_extent(extent(2), layout.height, layout.min_height, layout.max_height, layout.drawn_height);
}

void apply_alignment(const Message& style, Layout& layout) {
  constexpr std::array kAligns{Align::Start, Align::End, Align::Centre, Align::Baseline,
                               Align::Stretch};
  using enum Distribute;
  apply_enum(style.integer(18) > 1 ? style.integer(18) - 1 : 0, 0, kAligns, layout.align_self);
  apply_enum(style.integer(19), 4, std::array{Start, End, Centre, Stretch, Between, Around},
             layout.align_content);
  apply_enum(style.integer(20), 5, kAligns, layout.align_items);
  apply_enum(style.integer(21), 1,
             std::array{Direction::Row, Direction::Column, Direction::RowReverse,
                        Direction::ColumnReverse},
             layout.direction);
  apply_enum(style.integer(22), 1, std::array{Start, End, Centre, Between, Around, Evenly},
             layout.justify_content);
}

void apply_insets(const Message& style, Sides<Length>& inset) {
  apply_length(style[4], inset.top);
  apply_length(style[5], inset.left);
  apply_length(style[6], inset.bottom);
  apply_length(style[7], inset.right);
}

}  // namespace

void apply_layout(const Message& view_style, Node& node) {
  const Message style = view_style[1];
  const Message look = view_style[2];
  Layout& layout = node.layout;
  apply_sides(style[1], layout.margin);
  apply_sides(style[2], layout.padding);
  apply_nonzero(static_cast<float>(style[3].integer(1)), layout.gap);
  apply_insets(style, layout.inset);
  apply_size(style, layout);
  apply_nonzero(style.number(15), layout.grow);
  apply_nonzero(style.number(16), layout.shrink);
  apply_length(style[17], layout.basis);
  apply_alignment(style, layout);
  if (style.integer(23) == 2) layout.absolute = true;
  apply_enum(look.integer(25), 1, std::array{Wrap::None, Wrap::Wrap, Wrap::Reverse}, layout.wrap);
  apply_nonzero(look.number(34), layout.line_gap);

  const bool fills = look.integer(35) == kFillSizing;
  if (Length width; node.text && (apply_length(style[8], width) || fills)) {
    node.text->wraps = fills || !width.is_auto();
  }
}

}  // namespace steadylight::design::dcf
