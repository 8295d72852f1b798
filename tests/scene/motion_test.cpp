#include <gtest/gtest.h>

#include "scene/motion/easing.h"
#include "scene/rig.h"

namespace steadylight::scene {
namespace {

using design::Node;

constexpr design::Transition kLinearSecond{.easing = design::Bezier{}, .seconds = 1};

Node state(const std::string& name, Node content) {
  Node node =
      variant("Switch", "state=" + name, box("", {0, 0, 100, 100}, {}, {std::move(content)}));
  node.animation = {.transition = kLinearSecond};
  return node;
}

Screen switch_between(const Node& a, const Node& b) {
  return Screen({root({instance("switch", a)}), a, b}, true);
}

Node knob(float x, Color color) {
  return box("knob", {x, 0, x + 10, 10}, color);
}

/// Shows the first picture, and starts the change to the state "b".
void flip(Screen& screen) {
  screen.bounds("knob");
  screen.scene.set_variant("state", "b");
  screen.show();
}

TEST(Easing, ABezierMatchesTheCssCurve) {
  const design::Bezier css_ease{{0.25F, 0.1F}, {0.25F, 1}};
  EXPECT_NEAR(ease(css_ease, 0.5F), 0.8024, 1e-3);
}

TEST(Easing, SpringsMatchTheirEquationAndComeToRest) {
  for (const float damping : {5.0F, 20.0F, 60.0F}) {
    const design::Transition spring{
        design::Spring{.mass = 1, .stiffness = 100, .damping = damping}};
    double position = 0;
    double speed = 0;
    for (int step = 0; step < 30'000; ++step) {
      speed += (100 * (1 - position) - damping * speed) * 1e-5;
      position += speed * 1e-5;
    }
    EXPECT_NEAR(progress_of(spring, 0.3).eased, position, 1e-3);
    EXPECT_TRUE(progress_of(spring, 5).done);
  }
}

TEST(Motion, MovesAndTintsALayerOfTheSameNameAndThenRests) {
  Screen screen = switch_between(state("a", knob(0, kRed)), state("b", knob(80, kBlue)));
  flip(screen);
  EXPECT_TRUE(screen.show(0.25));
  EXPECT_NEAR(screen.bounds("knob").left, 20, 0.01);
  EXPECT_EQ(screen.at(25, 5), 0xffbf0040);
  EXPECT_FALSE(screen.show(0.75));
  EXPECT_EQ(screen.at(85, 5), kBluePixel);
  screen.show(1);
  EXPECT_TRUE(screen.patch.empty());
}

TEST(Motion, GoesOnFromWhereItIsInterrupted) {
  Screen screen = switch_between(state("a", knob(0, kRed)), state("b", knob(80, kRed)));
  flip(screen);
  screen.show(0.5);
  screen.scene.set_variant("state", "a");
  EXPECT_NEAR(screen.bounds("knob").left, 40, 0.01);
  screen.show(0.5);
  EXPECT_NEAR(screen.bounds("knob").left, 20, 0.01);
}

TEST(Motion, AnInterruptStartsFromWhereTheSpecSays) {
  for (const float progress : {0.0F, 0.25F, 1.0F}) {
    Node b = state("b", knob(80, kRed));
    b.animation->interrupted_at = progress;
    Screen screen = switch_between(state("a", knob(0, kRed)), b);
    flip(screen);
    screen.show(0.5);
    screen.scene.set_variant("state", "a");
    EXPECT_NEAR(screen.bounds("knob").left, 80 * progress, 0.01);
  }
}

TEST(Motion, PlaysStepsAndRepeatsThem) {
  Node b = state("b", knob(80, kRed));
  b.animation->steps = {{0.75F, 1}, {0.25F, 1}};
  b.animation->repeats = 1;
  Screen screen = switch_between(state("a", knob(0, kRed)), b);
  flip(screen);
  for (const float left : {30.0F, 60.0F, 40.0F, 0.0F, 30.0F, 60.0F, 40.0F, 80.0F}) {
    EXPECT_EQ(screen.show(0.5), left != 80);
    EXPECT_NEAR(screen.bounds("knob").left, left, 0.01);
  }
}

TEST(Motion, ALoopNeverBringsBackTheOldVariantsLayersAndRestsWhileHidden) {
  Node b = state("b", box("lamp", {50, 0, 60, 10}, kBlue));
  b.animation->repeats = design::AnimationSpec::kForever;
  Screen screen = switch_between(state("a", knob(0, kRed)), b);
  const Handle whole = screen["switch"];
  flip(screen);
  EXPECT_TRUE(screen.show(1000.5));
  EXPECT_EQ(screen.at(5, 5), kWhitePixel);
  EXPECT_NEAR(screen.at(55, 5) >> 16 & 0xff, 127, 2);
  screen.scene.set_visibility(whole, Visibility::Dark);
  EXPECT_FALSE(screen.show(0.1));
  screen.scene.set_visibility(whole, Visibility::Shown);
  EXPECT_TRUE(screen.show(0.1));
}

TEST(Motion, CrossFadesShapesOfDifferentKinds) {
  const Rect place{0, 0, 40, 40};
  Screen screen = switch_between(state("a", box("knob", place, kRed)),
                                 state("b", ellipse("knob", place, kRed)));
  flip(screen);
  EXPECT_EQ(screen.at(1, 1), kRedPixel);
  screen.show(0.5);
  EXPECT_NEAR(screen.at(1, 1) & 0xff, 127, 2);
  screen.show(0.5);
  EXPECT_EQ(screen.at(1, 1), kWhitePixel);
  EXPECT_EQ(screen.at(20, 20), kRedPixel);
}

TEST(Motion, FollowsKeyframesAndTheTimingOfAPrototypeLink) {
  Node a = state("a", knob(0, kRed));
  Node b = state("b", knob(20, kRed));
  b.animation->timelines = {{.layer = "knob", .property = "x", .keyframes = {{0.5F, 90.0F}}}};
  a.animation.reset();
  b.variant_changes = {{a.id, {.easing = design::Bezier{}, .seconds = 4, .delay_seconds = 1}}};
  Screen screen = switch_between(a, b);
  flip(screen);
  screen.show(0.75);
  EXPECT_NEAR(screen.bounds("knob").left, 55, 0.01);
  screen.show(1);
  screen.scene.set_variant("state", "a");
  screen.show();
  screen.show(2);
  EXPECT_NEAR(screen.bounds("knob").left, 15, 0.01);
}

TEST(Motion, AHiddenInstanceNeverComesBackInItsOldVariant) {
  for (const std::string hidden : {"switch", "root"}) {
    Screen screen = switch_between(state("a", knob(0, kRed)), state("b", knob(0, kBlue)));
    screen.scene.set_visibility(screen[hidden], Visibility::Dark);
    screen.show();
    screen.scene.set_visibility(screen[hidden], Visibility::Shown);
    screen.scene.set_variant("state", "b");
    EXPECT_FALSE(screen.show());
    EXPECT_EQ(screen.at(5, 5), kBluePixel);
  }
}

TEST(Motion, ListItemsSlideByTheirKeysAndFadeOut) {
  const auto item = [](const std::string& key, Color color) {
    Component chip{.name = "knob", .key = key};
    chip.customizations.nodes[{"knob"}].style.fill = color;
    return chip;
  };
  Screen screen({root({row("list", {}, {})}), knob(0, kWhite)}, true);
  screen.scene.set_children(screen["list"], {{item("a", kRed), item("b", kBlue)}});
  EXPECT_FALSE(screen.bounds("knob").empty());
  screen.scene.set_children(screen["list"], {{item("b", kBlue)}});
  EXPECT_EQ(screen.at(5, 5), kRedPixel);
  EXPECT_TRUE(screen.show(0.1));
  const float left = screen.bounds("knob").left;
  EXPECT_GT(left, 1);
  EXPECT_LT(left, 9);
  EXPECT_FALSE(screen.show(2));
  EXPECT_EQ(screen.at(5, 5), kBluePixel);
}

}  // namespace
}  // namespace steadylight::scene
