#include "flex/sample_tree.h"

#include <algorithm>
#include <cmath>

namespace steadylight::scene::flex {

Content Words::measure(float max_width) const {
  const auto all = static_cast<float>(count);
  const float per_line = std::clamp(std::floor((max_width + 0.004F) / size.width), 1.0F, all);
  return {{per_line * size.width, std::ceil(all / per_line) * size.height}, size.height};
}

SampleTree::SampleTree(Sample nodes, Rounding rounding)
    : sample_(std::move(nodes)),
      tree_(
          [this](std::uint32_t owner, float max_width) {
            ++measures;
            return sample_[owner].words.measure(max_width);
          },
          rounding) {
  for (std::size_t i = 0; i < sample_.size(); ++i) tree_.create(sample_[i].style, i);
  for (std::size_t i = 0; i < sample_.size(); ++i) {
    set_words(i, sample_[i].words);
    set_children(i, sample_[i].children);
  }
}

std::size_t SampleTree::add(std::size_t parent, const Style& style, Words words) {
  const std::size_t node = sample_.size();
  sample_.push_back({style});
  tree_.create(style, node);
  set_words(node, words);
  if (node == 0) return node;
  std::vector<std::size_t> children = sample_[parent].children;
  children.push_back(node);
  set_children(parent, std::move(children));
  return node;
}

void SampleTree::set_style(std::size_t node, const Style& style) {
  sample_[node].style = style;
  tree_.set_style(static_cast<NodeId>(node), style);
}

void SampleTree::set_words(std::size_t node, Words words) {
  sample_[node].words = words;
  if (words.count > 0) tree_.content_changed(static_cast<NodeId>(node));
}

void SampleTree::set_children(std::size_t node, std::vector<std::size_t> children) {
  std::vector<NodeId> ids;
  ids.reserve(children.size());
  for (const std::size_t child : children) ids.push_back(static_cast<NodeId>(child));
  tree_.set_children(static_cast<NodeId>(node), ids);
  sample_[node].children = std::move(children);
}

std::vector<std::size_t> SampleTree::lay_out() {
  std::vector<std::size_t> moved;
  for (const NodeId node : tree_.lay_out(NodeId{})) moved.push_back(tree_.owner(node));
  return moved;
}

std::vector<std::size_t> SampleTree::shown() const {
  std::vector<std::size_t> nodes{0};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::size_t child : sample_[nodes[i]].children) {
      if (!sample_[child].style.hidden) nodes.push_back(child);
    }
  }
  return nodes;
}

Length RandomLayouts::length(int percent, int least, int most) {
  if (!chance(percent)) return {};
  const auto value = static_cast<float>(number(least, most));
  return chance(20) ? Length::fraction(value / 256) : Length::points(value);
}

Edges RandomLayouts::edges(int percent, int least, int most) {
  return {length(percent, least, most), length(percent, least, most), length(percent, least, most),
          length(percent, least, most)};
}

Style RandomLayouts::style() {
  const auto factor = [&] { return chance(30) ? static_cast<float>(number(1, 6)) / 2 : 0; };
  const bool absolute = chance(15);
  return {.hidden = chance(4),
          .absolute = absolute,
          .direction = static_cast<Direction>(number(0, chance(30) ? 3 : 1)),
          .wrap = static_cast<Wrap>(chance(25) ? number(1, 2) : 0),
          .justify_content = static_cast<Distribute>(number(0, 5)),
          .align_content = static_cast<Distribute>(number(0, 6)),
          .align_items = static_cast<Align>(number(1, 5)),
          .align_self = static_cast<Align>(chance(30) ? number(1, 5) : 0),
          .grow = factor(),
          .shrink = factor(),
          .basis = length(20, 0, 120),
          .width = length(45, 0, 250),
          .height = length(45, 0, 250),
          .min_width = length(12, 0, 120),
          .min_height = length(12, 0, 120),
          .max_width = length(12, 20, 250),
          .max_height = length(12, 20, 250),
          .main_gap = static_cast<float>(chance(50) ? number(1, 20) : 0),
          .cross_gap = static_cast<float>(chance(50) ? number(1, 20) : 0),
          .margin = edges(15, -8, 20),
          .padding = edges(25, 0, 20),
          .inset = edges(absolute ? 50 : 4, -20, 60)};
}

Words RandomLayouts::words() {
  return {number(1, 8), {static_cast<float>(number(5, 40)), static_cast<float>(number(8, 24))}};
}

Sample RandomLayouts::sample(int most_nodes) {
  Sample nodes(number(2, most_nodes));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i].style = style();
    if (i > 0) nodes[number(0, static_cast<int>(i - 1) / 2)].children.push_back(i);
  }
  for (SampleNode& node : nodes) {
    if (node.children.empty() && chance(70)) node.words = words();
  }
  nodes[0].style.hidden = false;
  return nodes;
}

}  // namespace steadylight::scene::flex
