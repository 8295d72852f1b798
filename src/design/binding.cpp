#include "design/binding.h"

#include <algorithm>

#include "design/node.h"
#include "design/reading.h"

namespace steadylight::design {
namespace {

float& side_of(Sides<float>& sides, std::size_t index) {
  return *std::array{&sides.left, &sides.top, &sides.right, &sides.bottom}[index];
}

void set_extent(float value, Length Layout::* size, std::optional<float> Layout::* drawn,
                Node& node) {
  Layout& layout = node.layout;
  if (!layout.drawn_width || !layout.drawn_height) {
    layout.*size = Length::points(value);
    return;
  }
  layout.*drawn = value;
  const Rect bounds =
      node.transform.map_bounds(Rect::of({*layout.drawn_width, *layout.drawn_height}));
  node.transform = Transform::translate({-bounds.left, -bounds.top}) * node.transform;
  layout.width = Length::points(bounds.width());
  layout.height = Length::points(bounds.height());
}

/// Stored outlines have the designed weight. A straight line has nothing else to draw from.
void set_stroke_weight(float weight, Node& node) {
  Geometry& geometry = node.geometry;
  const float old = std::exchange(node.style.stroke.style.width, weight);
  node.style.stroke.sides.reset();
  if (geometry.kind != ShapeKind::Vector || !geometry.regions.empty()) {
    geometry.stroke_outlines.clear();
  } else if (node.size.height == 0 && old > 0) {
    for (PathShape& outline : geometry.stroke_outlines) {
      auto scaled = std::make_shared<Path>();
      scaled->append(*outline.path, Transform::scale(1, weight / old));
      outline.path = std::move(scaled);
    }
  }
}

void set_side_weight(std::size_t side, float weight, Stroke& stroke) {
  const float all = stroke.style.width;
  Sides<float> sides = stroke.sides.value_or(Sides<float>{all, all, all, all});
  side_of(sides, side) = weight;
  stroke.sides = sides;
  stroke.style.width = std::max({sides.left, sides.top, sides.right, sides.bottom});
}

void apply_to_shadow(Field field, float value, Shadow& shadow) {
  if (field == Field::ShadowRadius) shadow.sigma = std::max(value, 0.0F) * kSigmaPerBlurRadius;
  if (field == Field::ShadowSpread) shadow.spread = value;
  if (field == Field::ShadowX) shadow.offset.x = value;
  if (field == Field::ShadowY) shadow.offset.y = value;
}

void apply_to_text(const Binding& binding, const VariableValue& value, Text& text) {
  if (binding.index > text.runs.size()) return;
  TextRun* run = binding.index > 0 ? &text.runs[binding.index - 1] : nullptr;
  TextStyle& style = run ? run->style : text.style;
  text.outlines = nullptr;
  text.has_designed_size = false;
  if (const auto* name = std::get_if<std::string>(&value)) {
    if (binding.field == Field::FontFamily) style.family = *name;
    if (binding.field == Field::FontStyle) apply_style_name(*name, style);
    return;
  }
  const float number = tame(std::get<float>(value));
  if (binding.field == Field::LetterSpacing) style.letter_spacing = number;
  if (binding.field == Field::ParagraphSpacing) text.paragraph_spacing = number;
  if (binding.field == Field::ParagraphIndent) text.paragraph_indent = number;
  if (binding.field == Field::LineHeight) {
    (run ? run->line_height.emplace() : text.line_height) = {LineHeight::Unit::Points, number};
  }
}

void apply_number(const Binding& binding, float value, Node& node) {
  Layout& layout = node.layout;
  const float length = std::max(value, 0.0F);
  const Length limit = length > 0 ? Length::points(length) : Length();
  switch (binding.field) {
    case Field::Width:
      return set_extent(length, &Layout::width, &Layout::drawn_width, node);
    case Field::Height:
      return set_extent(length, &Layout::height, &Layout::drawn_height, node);
    case Field::MinWidth:
      layout.min_width = limit;
      break;
    case Field::MinHeight:
      layout.min_height = limit;
      break;
    case Field::MaxWidth:
      layout.max_width = limit;
      break;
    case Field::MaxHeight:
      layout.max_height = limit;
      break;
    case Field::Gap:
      layout.gap = value;
      break;
    case Field::LineGap:
      layout.line_gap = value;
      break;
    case Field::Padding:
      side_of(layout.padding, binding.index) = length + binding.extra;
      break;
    case Field::StrokeWeight:
      return set_stroke_weight(length, node);
    case Field::SideWeight:
      return set_side_weight(binding.index, length, node.style.stroke);
    case Field::Blur:
      node.style.blur_sigma = length * kSigmaPerBlurRadius;
      break;
    case Field::BackdropBlur:
      node.style.backdrop_blur_sigma = length * kSigmaPerBlurRadius;
      break;
    default:
      if (binding.index >= node.style.shadows.size()) break;
      apply_to_shadow(binding.field, value, node.style.shadows[binding.index]);
  }
}

}  // namespace

void apply(const Binding& binding, const VariableValue& value, Node& node) {
  if (value.index() != binding.designed.index()) return;
  if (binding.field < Field::FontFamily) {
    apply_number(binding, tame(std::get<float>(value)), node);
  } else if (node.text) {
    apply_to_text(binding, value, *node.text);
  }
}

}  // namespace steadylight::design
