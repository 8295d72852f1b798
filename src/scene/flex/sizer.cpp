#include "scene/flex/sizer.h"

#include "scene/flex/arranger.h"
#include "scene/flex/grid.h"

namespace steadylight::scene::flex {
namespace {

using Kind = Question::Kind;

// Only the width of a column that wraps depends on its height.
Space space_for_widths(const Item& item) {
  if (!item.node->is_wrapping_column()) return {};
  if (is_known(item.y.size)) return {.height = item.height_limit(), .is_definite = true};
  return {.height_limit = item.height_limit()};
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
  return ask(*item.node, {Kind::NaturalWidth, space_for_widths(item)}) + item.x.padding;
}

float Sizer::least_width(const Item& item) {
  return ask(*item.node, {Kind::LeastWidth, space_for_widths(item)}) + item.x.padding;
}

float Sizer::content_height(const Item& item, float width) {
  return ask(*item.node, {Kind::Height,
                          {.width = width - item.x.padding, .height_limit = item.height_limit()}}) +
         item.y.padding;
}

float Sizer::fitted_width(const Item& item, float room) {
  if (is_known(item.x.size)) return item.x.clamp(item.x.size);
  const float natural = natural_width(item);
  room -= item.x.margins();
  return item.x.clamp(natural > room ? std::max(room, least_width(item)) : natural);
}

float Sizer::baseline(Node& node, const Slot& slot) {
  return known_or(ask(node, {Kind::Baseline, slot.inside()}) + slot.padding.top, slot.size.height);
}

float Sizer::answer(Node& node, const Question& question) {
  if (node.has_content) return content_answer(node, question);
  if (node.style.grid) return grid_answer(node, question);
  if (node.flow.empty()) return question.kind == Kind::Baseline ? kUnknown : 0;
  if (question.kind == Kind::Baseline) return flow_baseline(node, question.space);
  if (question.kind == Kind::Height) {
    const Scratch scratch(*this);
    return std::max(Arranger(*this, node, question.space, scratch.flow).content_height(), 0.0F);
  }
  return std::max(flow_width(node, question), 0.0F);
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

float Sizer::single_line_width(const Node& row, Kind kind) {
  float total = row.style.main_gap * static_cast<float>(row.flow.size() - 1);
  for (Node* child : row.flow) {
    const Item item(*child, {});
    const Style& style = child->style;
    const float width = width_wanted(item, kind);
    const float base = style.basis.is_auto() ? item.x.size : resolve(style.basis, kUnknown);
    const bool is_stuck = (style.shrink == 0 && base > width) || (style.grow == 0 && base < width);
    total += (is_stuck ? item.x.clamp(base) : width) + item.x.margins();
  }
  return total;
}

// A least width is costly for a text, and is asked for only where it could count.
float Sizer::widest_item(const Node& node, Kind kind, float at_least) {
  float widest = at_least;
  for (Node* child : node.flow) {
    const Item item(*child, {});
    if (width_wanted(item, Kind::NaturalWidth) + item.x.margins() <= widest) continue;
    widest = std::max(widest, width_wanted(item, kind) + item.x.margins());
  }
  return widest;
}

float Sizer::grid_answer(Node& node, const Question& question) {
  if (question.kind == Kind::Baseline) return kUnknown;
  const Scratch scratch(*this);
  GridArranger grid(*this, node, scratch.flow);
  const bool is_height = question.kind == Kind::Height;
  return std::max(is_height ? grid.content_height(question.space.width) : grid.content_width(),
                  0.0F);
}

float Sizer::flow_width(Node& node, const Question& question) {
  const Kind kind = question.kind;
  if (!node.wraps())
    return node.is_row() ? single_line_width(node, kind) : widest_item(node, kind, 0);
  if (kind == Kind::LeastWidth) return widest_item(node, kind, 0);
  if (node.is_row()) return widest_item(node, Kind::LeastWidth, single_line_width(node, kind));
  const Scratch scratch(*this);
  return Arranger(*this, node, question.space, scratch.flow).content_width();
}

float Sizer::flow_baseline(Node& node, const Space& space) {
  const Scratch scratch(*this);
  Arranger(*this, node, space, scratch.flow).arrange();
  const std::vector<FlowLine>& lines = scratch.flow.lines;
  const std::span<Item> items =
      (node.style.wrap == Wrap::Reversed ? lines.back() : lines.front()).items;
  const auto aligned = std::find_if(items.begin(), items.end(),
                                    [](const Item& item) { return item.align == Align::Baseline; });
  if (aligned != items.end()) {
    return aligned->cross_offset - aligned->y.margin_before + aligned->baseline;
  }
  const Item& first = node.is_reversed() ? items.back() : items.front();
  const Slot slot = slot_in_flow(first, node.is_row());
  return slot.position.y + baseline(*first.node, slot);
}

}  // namespace steadylight::scene::flex
