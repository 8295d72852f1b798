#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <ostream>

#include "flex/sample_tree.h"

namespace steadylight::scene::flex {

void PrintTo(const Box& box, std::ostream* out) {
  *out << box.size.width << 'x' << box.size.height << " at " << box.position.x << ','
       << box.position.y;
}

namespace {

using Nodes = std::vector<std::size_t>;

constexpr Length px(float length) {
  return Length::points(length);
}

Box box_at(float x, float y, float width, float height) {
  return {{x, y}, {width, height}};
}

TEST(Flex, GrowsWithinLimitsAroundGapsAndPadding) {
  SampleTree tree;
  tree.add(0, {.width = px(330),
               .height = px(50),
               .main_gap = 10,
               .padding = {px(5), px(5), px(5), px(5)}});
  tree.add(0, {.grow = 1, .basis = px(0), .max_width = px(30)});
  tree.add(0, {.grow = 1, .basis = px(0)});
  tree.add(0,
           {.align_self = Align::End, .grow = 2, .basis = px(0), .height = Length::fraction(0.5)});
  tree.lay_out();
  EXPECT_EQ(tree.box(1), box_at(5, 5, 30, 40));
  EXPECT_EQ(tree.box(2), box_at(45, 5, 90, 40));
  EXPECT_EQ(tree.box(3), box_at(145, 25, 180, 20));
}

TEST(Flex, OverlapsItemsWithANegativeGap) {
  SampleTree tree;
  tree.add(0, {.main_gap = -8});
  for (int i = 0; i < 3; ++i) tree.add(0, {.width = px(20), .height = px(20)});
  tree.lay_out();
  EXPECT_EQ(tree.box(0), box_at(0, 0, 44, 20));
  EXPECT_EQ(tree.box(3), box_at(24, 0, 20, 20));
}

TEST(Flex, WrapsItemsAndText) {
  SampleTree tree;
  tree.add(0, {.wrap = Wrap::Wrap, .width = px(100), .cross_gap = 4});
  tree.add(0, {.width = px(60), .height = px(10)});
  tree.add(0, {.shrink = 1}, {5, {30, 12}});
  tree.lay_out();
  EXPECT_EQ(tree.box(2), box_at(0, 14, 100, 24));
  EXPECT_EQ(tree.box(0), box_at(0, 0, 100, 38));
}

TEST(Flex, AlignsNestedBaselines) {
  SampleTree tree;
  tree.add(0, {.align_items = Align::Baseline});
  tree.add(0, {}, {1, {10, 40}});
  const std::size_t frame = tree.add(0, {.padding = {.top = px(3), .bottom = px(7)}});
  tree.add(frame, {}, {1, {10, 12}});
  tree.lay_out();
  EXPECT_EQ(tree.box(frame), box_at(10, 25, 10, 22));
  EXPECT_EQ(tree.box(0).size.height, 47);
}

TEST(Flex, PlacesAbsoluteChildrenByTheirInsetsAndIgnoresPadding) {
  SampleTree tree;
  tree.add(0, {.width = px(200), .height = px(100), .padding = {px(9), px(9), px(9), px(9)}});
  tree.add(
      0,
      {.absolute = true, .margin = {.right = px(5)}, .inset = {.right = px(0), .bottom = px(10)}},
      {2, {15, 10}});
  tree.add(0, {.absolute = true, .inset = {Length::fraction(0.25), px(0), px(10), px(20)}});
  tree.lay_out();
  EXPECT_EQ(tree.box(1), box_at(165, 80, 30, 10));
  EXPECT_EQ(tree.box(2), box_at(50, 0, 140, 80));
}

TEST(Flex, RoundsSizesBetweenRoundedEdges) {
  SampleTree tree({}, Rounding::WholeUnits);
  tree.add(0, {.width = px(100), .height = px(10)});
  for (int i = 0; i < 3; ++i) tree.add(0, {.grow = 1});
  tree.lay_out();
  EXPECT_EQ(tree.box(1), box_at(0, 0, 33, 10));
  EXPECT_EQ(tree.box(2), box_at(33, 0, 34, 10));
  EXPECT_EQ(tree.box(3), box_at(67, 0, 33, 10));
}

TEST(Flex, ReportsOnlyWhatMoved) {
  SampleTree tree;
  tree.add(0, {.width = px(500), .height = px(20)});
  for (int i = 0; i < 3; ++i) tree.add(0, {}, {1, {10, 10}});
  EXPECT_EQ(tree.lay_out(), (Nodes{0, 1, 2, 3}));
  EXPECT_EQ(tree.lay_out(), Nodes{});
  tree.measures = 0;
  tree.set_words(2, {2, {10, 10}});
  EXPECT_EQ(tree.lay_out(), (Nodes{2, 3}));
  EXPECT_EQ(tree.measures, 1);
  tree.set_style(2, {.hidden = true});
  EXPECT_EQ(tree.lay_out(), Nodes{3});
  tree.set_style(2, {});
  EXPECT_EQ(tree.lay_out(), (Nodes{2, 3}));
}

TEST(Flex, ReusesTheIdOfADestroyedNode) {
  Tree tree({});
  const NodeId root = tree.create({});
  const std::array children{tree.create({.width = px(10)}), tree.create({.width = px(20)})};
  tree.set_children(root, children);
  tree.lay_out(root);
  tree.destroy(children[0]);
  EXPECT_EQ(tree.create({.width = px(99)}), children[0]);
  tree.lay_out(root);
  EXPECT_EQ(tree.box(root).size.width, 20);
  EXPECT_EQ(tree.box(children[1]).position.x, 0);
}

TEST(Flex, MeasuresADeepLeafOnlyAFewTimes) {
  constexpr int kDepth = 200;
  for (const Wrap wrap : {Wrap::None, Wrap::Wrap}) {
    SampleTree tree;
    std::size_t parent = tree.add(0, {.width = px(1000)});
    for (int depth = 0; depth < kDepth; ++depth) {
      parent = tree.add(parent, {.direction = depth % 2 == 0 ? Direction::Row : Direction::Column,
                                 .wrap = wrap,
                                 .align_items = depth % 4 == 0 ? Align::Baseline : Align::Stretch,
                                 .shrink = 1,
                                 .padding = {.left = px(1)}});
    }
    const std::size_t leaf = tree.add(parent, {.shrink = 1}, {100, {20, 10}});
    tree.lay_out();
    EXPECT_NEAR(tree.box(leaf).size.width, 800, 0.01);
    EXPECT_EQ(tree.box(leaf).size.height, 30);
    EXPECT_LE(tree.measures, 8);
  }
}

void move_a_leaf(SampleTree& tree, RandomLayouts& random, std::size_t from) {
  Nodes left = tree.sample()[from].children;
  if (left.empty()) return;
  const std::size_t leaf = left.back();
  const std::size_t to = random.number(0, static_cast<int>(tree.sample().size()) - 1);
  if (!tree.sample()[leaf].children.empty() || to == leaf || tree.sample()[to].words.count > 0)
    return;
  left.pop_back();
  tree.set_children(from, left);
  Nodes joined = tree.sample()[to].children;
  joined.insert(joined.begin(), leaf);
  tree.set_children(to, joined);
}

void edit_at_random(SampleTree& tree, RandomLayouts& random) {
  const std::size_t node = random.number(1, static_cast<int>(tree.sample().size()) - 1);
  SampleNode old = tree.sample()[node];
  if (old.words.count > 0 && random.chance(80)) {
    if (random.chance(70))
      old.words.size.width = random.words().size.width;
    else
      old.words = random.words();
    tree.set_words(node, old.words);
  } else if (random.chance(30)) {
    old.style.hidden = !old.style.hidden;
    tree.set_style(node, old.style);
  } else if (random.chance(60)) {
    tree.set_style(node, random.style());
  } else {
    move_a_leaf(tree, random, node);
  }
}

TEST(Flex, AnUpdatedTreeEqualsAFreshOneAndReportsEachChange) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomLayouts random(seed);
    const Rounding rounding = seed % 2 == 0 ? Rounding::None : Rounding::WholeUnits;
    SampleTree tree(random.sample(24), rounding);
    std::map<std::size_t, Box> reported;
    for (int step = 0; step < 20; ++step) {
      for (const std::size_t node : tree.lay_out()) reported[node] = tree.box(node);
      SampleTree fresh(tree.sample(), rounding);
      fresh.lay_out();
      for (const std::size_t node : tree.shown()) {
        ASSERT_EQ(reported.at(node), fresh.box(node))
            << "seed " << seed << ", step " << step << ", node " << node;
      }
      for (int edits = random.number(1, 3); edits > 0; --edits) edit_at_random(tree, random);
    }
  }
}

}  // namespace
}  // namespace steadylight::scene::flex
