#include "scene/flex/sizer.h"

#include "scene/flex/arranger.h"

namespace steadylight::scene::flex {
namespace {

using Kind = Question::Kind;

// Only a column that wraps cares about its height before it has one.
Space unsized_inside(const Item& item, float width) {
  if (item.node->is_row() || !item.node->wraps()) return {width};
  return {.width = width,
          .height_limit = item.y.clamp(known_or(item.y.size, kEndless)) - item.y.padding};
}

}  // namespace

Sizer::Scratch::Scratch(Sizer& sizer) : flow(sizer.next_flow()), sizer_(sizer) {}

Flow& Sizer::next_flow() {
  if (flows_in_use_ == flows_.size()) flows_.emplace_back();
  Flow& flow = flows_[flows_in_use_++];
  flow.items.clear();
  flow.lines.clear();
  return flow;
}

float Sizer::ask(Node& node, const Question& question) {
  if (const auto known = node.answers.find(question)) return *known;
  const float found = answer(node, question);
  node.answers.add(question, found);
  return found;
}

float Sizer::natural_width(const Item& item) {
  return ask(*item.node, {Kind::NaturalWidth, unsized_inside(item, kUnknown)}) + item.x.padding;
}

float Sizer::least_width(const Item& item) {
  return ask(*item.node, {Kind::LeastWidth, unsized_inside(item, kUnknown)}) + item.x.padding;
}

float Sizer::content_height(const Item& item, float width) {
  return ask(*item.node, {Kind::Height, unsized_inside(item, width - item.x.padding)}) +
         item.y.padding;
}

float Sizer::fitted_width(const Item& item, float room) {
  if (is_known(item.x.size)) return item.x.clamp(item.x.size);
  const float natural = natural_width(item);
  room -= item.x.margins();
  return item.x.clamp(natural > room ? std::max(room, least_width(item)) : natural);
}

float Sizer::baseline(const Item& item, Size size, bool has_definite_height) {
  const Slot slot{{}, size, item.padding, has_definite_height};
  return known_or(ask(*item.node, {Kind::Baseline, slot.inside()}) + item.padding.top, size.height);
}

float Sizer::answer(Node& node, const Question& question) {
  if (node.has_content) return content_answer(node, question);
  if (node.flow.empty()) return question.kind == Kind::Baseline ? kUnknown : 0;
  if (question.kind == Kind::Baseline) return flow_baseline(node, question.space);
  if (question.kind == Kind::Height) {
    const Scratch scratch(*this);
    return std::max(Arranger(*this, node, question.space, scratch.flow).content_height(), 0.0F);
  }
  return std::max(node.is_row() ? row_width(node, question) : column_width(node, question), 0.0F);
}

Content Sizer::content_at(Node& node, float max_width) {
  // Taking the padding from a box that was made to fit can leave a hair less.
  constexpr float kHair = 1.0F / 256;
  if (!node.natural_content) node.natural_content = measure_(node.owner, kEndless);
  if (max_width + kHair >= node.natural_content->size.width) return *node.natural_content;
  return measure_(node.owner, max_width);
}

float Sizer::content_answer(Node& node, const Question& question) {
  if (question.kind == Kind::NaturalWidth) return content_at(node, kEndless).size.width;
  if (question.kind == Kind::LeastWidth) return content_at(node, 0).size.width;
  const Content content = content_at(node, question.space.width);
  return question.kind == Kind::Height ? content.size.height : content.baseline;
}

float Sizer::width_wanted(const Item& item, Kind kind) {
  if (is_known(item.x.size)) return item.x.clamp(item.x.size);
  return item.x.clamp(kind == Kind::NaturalWidth ? natural_width(item) : least_width(item));
}

float Sizer::row_width(Node& node, const Question& question) {
  const bool one_per_line = question.kind == Kind::LeastWidth && node.wraps();
  float total = one_per_line ? 0 : node.style.main_gap * static_cast<float>(node.flow.size() - 1);
  for (Node* child : node.flow) {
    const Item item(*child, {});
    const Style& style = child->style;
    float width = width_wanted(item, question.kind);
    const float base = style.basis.is_auto() ? item.x.size : resolve(style.basis, kUnknown);
    const bool is_stuck = (style.shrink == 0 && base > width) || (style.grow == 0 && base < width);
    if (is_stuck && !one_per_line) width = item.x.clamp(base);
    width += item.x.margins();
    total = one_per_line ? std::max(total, width) : total + width;
  }
  return total;
}

float Sizer::column_width(Node& node, const Question& question) {
  if (question.kind == Kind::NaturalWidth && node.wraps()) {
    const Scratch scratch(*this);
    return Arranger(*this, node, question.space, scratch.flow).content_width();
  }
  float widest = 0;
  for (Node* child : node.flow) {
    const Item item(*child, {});
    widest = std::max(widest, width_wanted(item, question.kind) + item.x.margins());
  }
  return widest;
}

float Sizer::flow_baseline(Node& node, const Space& space) {
  const Scratch scratch(*this);
  Arranger(*this, node, space, scratch.flow).arrange();
  const std::vector<FlowLine>& lines = scratch.flow.lines;
  const std::span<Item> items =
      (node.style.wrap == Wrap::Reversed ? lines.back() : lines.front()).items;
  const auto aligned = std::find_if(items.begin(), items.end(),
                                    [](const Item& item) { return item.align == Align::Baseline; });
  if (node.is_row() && aligned != items.end()) {
    return aligned->cross_offset - aligned->y.margin_before + aligned->baseline;
  }
  const Item& first = node.is_reversed() ? items.back() : items.front();
  const Slot slot = slot_in_flow(first, node.is_row());
  return slot.position.y + baseline(first, slot.size, slot.has_definite_height);
}

}  // namespace steadylight::scene::flex
