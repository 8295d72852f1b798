#pragma once

#include <random>
#include <vector>

#include "scene/flex/tree.h"

namespace steadylight::scene::flex {

/// Stands in for a text: equal boxes that wrap, and sit on the baseline.
struct Words {
  int count = 0;
  Size size;

  Content measure(float max_width) const;
};

struct SampleNode {
  Style style;
  Words words;
  std::vector<std::size_t> children;
};

/// The root comes first.
using Sample = std::vector<SampleNode>;

/// A Tree that follows a Sample. A node's id and owner are its index.
class SampleTree {
 public:
  explicit SampleTree(Sample nodes = {}, Rounding rounding = Rounding::None);
  SampleTree(const SampleTree&) = delete;
  SampleTree& operator=(const SampleTree&) = delete;

  /// The first node is the root, and ignores `parent`.
  std::size_t add(std::size_t parent, const Style& style, Words words = {});
  void set_style(std::size_t node, const Style& style);
  void set_words(std::size_t node, Words words);
  void set_children(std::size_t node, std::vector<std::size_t> children);
  /// The nodes that moved.
  std::vector<std::size_t> lay_out();

  const Sample& sample() const { return sample_; }
  const Box& box(std::size_t node) const { return tree_.box(static_cast<NodeId>(node)); }
  /// Parents first.
  std::vector<std::size_t> shown() const;

  int measures = 0;

 private:
  Sample sample_;
  Tree tree_;
};

class RandomLayouts {
 public:
  explicit RandomLayouts(unsigned seed) : random_(seed) {}

  Sample sample(int most_nodes);
  Style style();
  Words words();
  /// From `least` to `most`, the same on every standard library.
  int number(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  bool chance(int percent) { return number(0, 99) < percent; }

 private:
  Length length(int percent, int least, int most);
  Edges edges(int percent, int least, int most);

  std::mt19937 random_;
};

}  // namespace steadylight::scene::flex
