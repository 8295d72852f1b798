#include <gtest/gtest.h>

#include <cmath>

#include "scene/rig.h"

namespace steadylight::scene {
namespace {

using design::Node;

const Rect kMiddle{30, 30, 70, 70};

Node with_meter(Node node, design::Meter meter) {
  node.meter = meter;
  return node;
}

Node stroked(Node node, design::StrokeAlign align, float width) {
  node.style.stroke = {.paints = solid(kBlue), .align = align, .style = {.width = width}};
  return node;
}

Node square_path(Color fill) {
  return vector("shape", kMiddle, {{0, 0}, {40, 0}, {40, 40}, {0, 40}}, fill);
}

TEST(Meters, ABarGrowsWithinItsParentInStepsAndIsClamped) {
  Screen screen({root({with_meter(box("bar", {0, 0, 30, 10}, kRed),
                                  {.kind = design::MeterKind::Bar, .step = 20})})});
  EXPECT_EQ(screen.at(35, 5), kWhitePixel);
  screen.scene.set_meter(screen["bar"], 79);
  EXPECT_EQ(screen.at(59, 5), kRedPixel);
  EXPECT_EQ(screen.at(60, 5), kWhitePixel);
  screen.scene.set_meter(screen["bar"], -INFINITY);
  EXPECT_EQ(screen.at(0, 5), kWhitePixel);
}

TEST(Meters, ABarHandsItsValueToItsIndicator) {
  const Node track = box("bar", {0, 0, 80, 10}, kBlue, {box("indicator", {0, 0, 5, 10}, kRed)});
  Screen screen({root({with_meter(track, {.kind = design::MeterKind::Bar})})});
  screen.scene.set_meter(screen["bar"], 10);
  screen.show();
  screen.scene.set_meter(screen["bar"], 50);
  EXPECT_EQ(screen.at(39, 5), kRedPixel);
  EXPECT_EQ(screen.at(79, 5), kBluePixel);
}

TEST(Meters, NoDataShowsNoNeedle) {
  const design::Meter half_turn{.kind = design::MeterKind::Rotation, .end = 180};
  Screen screen({root({with_meter(box("needle", {10, 48, 90, 52}, kRed), half_turn)})});
  screen.scene.set_meter(screen["needle"], 50);
  EXPECT_EQ(screen.at(50, 15), kRedPixel);
  for (const MeterValue none : {MeterValue(), MeterValue(NAN)}) {
    screen.scene.set_meter(screen["needle"], none);
    EXPECT_EQ(screen.at(50, 50), kWhitePixel);
  }
}

TEST(Meters, AMarkerCrossesItsParent) {
  const design::Meter upwards{.kind = design::MeterKind::Marker, .vertical = true};
  Screen screen({root({with_meter(box("marker", {0, 0, 10, 10}, kRed), upwards)})});
  screen.scene.set_meter(screen["marker"], 75);
  EXPECT_EQ(screen.bounds("marker"), (Rect{0, 20, 10, 30}));
}

TEST(Meters, TheAppTurnsANodeAboutAPivot) {
  Screen screen({root({box("needle", {70, 48, 90, 52}, kRed)})});
  screen.scene.define_meter(
      screen["needle"], {.kind = MeterKind::Rotation, .angles = {{0, 180}}, .pivot = {{50, 50}}});
  screen.scene.set_meter(screen["needle"], 50);
  EXPECT_EQ(screen.bounds("needle"), (Rect{48, 70, 52, 90}));
}

TEST(Meters, TheAppSweepsAnEllipseOrRevealsAnyOtherShape) {
  for (const Node& shape : {ellipse("shape", kMiddle, kRed), square_path(kRed)}) {
    Screen screen({root({shape})});
    screen.scene.define_meter(screen["shape"], {.kind = MeterKind::Arc});
    screen.scene.set_meter(screen["shape"], 25);
    EXPECT_EQ(screen.at(58, 58), kRedPixel);
    EXPECT_EQ(screen.at(42, 58), kWhitePixel);
  }
}

TEST(Meters, AVectorIsStrokedFromItsStart) {
  const Node line = vector("line", {0, 10, 80, 90}, {{0, 0}, {80, 0}, {80, 80}}, {});
  Screen screen({root({stroked(line, design::StrokeAlign::Centre, 4)})});
  screen.scene.define_meter(screen["line"], {.kind = MeterKind::Vector});
  screen.scene.set_meter(screen["line"], 75);
  EXPECT_EQ(screen.at(80, 48), kBluePixel);
  EXPECT_EQ(screen.at(80, 52), kWhitePixel);
}

TEST(Strokes, LieInsideAcrossOrOutsideEveryKindOfShape) {
  using enum design::StrokeAlign;
  for (const Node& shape :
       {box("shape", kMiddle, kRed), ellipse("shape", kMiddle, kRed), square_path(kRed)}) {
    for (const auto& [align, from] : {std::pair(Inside, 30), {Centre, 26}, {Outside, 22}}) {
      Screen screen({root({stroked(shape, align, 8)})});
      EXPECT_EQ(screen.at(from - 2, 50), kWhitePixel);
      EXPECT_EQ(screen.at(from + 1, 50), kBluePixel);
      EXPECT_EQ(screen.at(from + 6, 50), kBluePixel);
      EXPECT_EQ(screen.at(from + 9, 50), kRedPixel);
    }
  }
}

TEST(Strokes, HaveAWeightPerSideOrDashes) {
  Node sided = stroked(box("shape", kMiddle, kRed), design::StrokeAlign::Inside, 8);
  Node dashed = sided;
  sided.style.stroke.sides = {.left = 8, .bottom = 2};
  Screen screen({root({sided})});
  EXPECT_EQ(screen.at(37, 50), kBluePixel);
  EXPECT_EQ(screen.at(50, 30), kRedPixel);
  EXPECT_EQ(screen.at(50, 68), kBluePixel);

  dashed.style.stroke.style.dashes = {10, 10};
  Screen second({root({dashed})});
  EXPECT_EQ(second.at(42, 32), kBluePixel);
  EXPECT_EQ(second.at(49, 32), kRedPixel);
}

TEST(Shadows, SpreadAndAreCutAwayUnderAClearShape) {
  for (Node shape : {box("shape", kMiddle, kRed), square_path(kRed)}) {
    shape.style.fills.clear();
    shape.style.shadows = {{.color = {kGreen}, .offset = {10, 0}, .spread = 5},
                           {.color = {kBlue}, .spread = 4, .inner = true}};
    Screen screen({root({shape})});
    EXPECT_EQ(screen.at(84, 50), kGreenPixel);
    EXPECT_EQ(screen.at(85, 50), kWhitePixel);
    EXPECT_EQ(screen.at(67, 50), kBluePixel);
    EXPECT_EQ(screen.at(60, 50), kWhitePixel);
  }
}

TEST(Masks, ActOnLaterSiblingsAndFollowTheirMeter) {
  for (const float alpha : {1.0F, 0.999F}) {
    Node mask = with_meter(box("mask", {0, 0, 50, 10}, kBlue.faded(alpha)),
                           {.kind = design::MeterKind::Bar});
    mask.style.mask = design::Mask::Alpha;
    Screen screen({root(
        {box("before", {0, 20, 100, 30}, kGreen), mask, box("after", {0, 0, 100, 20}, kRed)})});
    screen.scene.set_meter(screen["mask"], 20);
    EXPECT_EQ(screen.at(19, 5), kRedPixel);
    EXPECT_EQ(screen.at(20, 5), kWhitePixel);
    EXPECT_EQ(screen.at(50, 25), kGreenPixel);
    screen.scene.set_meter(screen["mask"], std::nullopt);
    EXPECT_EQ(screen.at(0, 5), kWhitePixel);
    screen.scene.set_visibility(screen["mask"], Visibility::Gone);
    EXPECT_EQ(screen.at(50, 15), kRedPixel);
  }
}

TEST(Blending, StopsAtAnIsolatedGroup) {
  Node tint = box("tint", {0, 0, 10, 10}, kGreen);
  tint.style.blend = BlendMode::Screen;
  Node group = box("group", {0, 0, 10, 10}, {}, {tint});
  const Node under = box("under", {0, 0, 10, 10}, kRed);
  EXPECT_EQ(Screen({root({under, group})}).at(5, 5), 0xffffff00);
  group.style.isolated = true;
  EXPECT_EQ(Screen({root({under, group})}).at(5, 5), kGreenPixel);
}

TEST(Images, FromTheAppAreStretchedToTheBox) {
  auto pixels = std::make_shared<Pixmap>(2, 1);
  pixels->pixels = {kGreenPixel, kBluePixel};
  Screen screen({root({box("photo", kMiddle, kRed)})});
  screen.scene.set_image(screen["photo"], pixels);
  EXPECT_EQ(screen.at(30, 30), kGreenPixel);
  EXPECT_EQ(screen.at(69, 69), kBluePixel);
}

TEST(Transforms, PerspectiveShrinksTheFarSide) {
  Screen screen({root({box("card", kMiddle, kRed)})});
  screen.scene.set_transform(screen["card"], NodeTransform{.tilt_x = 45, .perspective = 50});
  EXPECT_EQ(screen.at(30, 42), kWhitePixel);
  EXPECT_EQ(screen.at(27, 66), kRedPixel);
}

}  // namespace
}  // namespace steadylight::scene
