#include <gtest/gtest.h>

#include <cmath>

#include "render/drawing.h"

namespace steadylight::render {
namespace {

using namespace displaylist;

constexpr Color kRed{1, 0, 0, 1};
constexpr Color kBlue{0, 0, 1, 1};
constexpr Rect kAll{-500, -500, 600, 600};
constexpr Rect kLeftHalf{-500, -500, 50, 600};

Pixmap picture_of(const std::vector<Item>& items, const Group& group = {}) {
  return test::draw_patch(test::patch_of(items, group), {100, 100});
}

/// The level of a blurred edge at x = 50, by the Gaussian's own formula.
double blurred_edge(int x, double sigma) {
  return 255 * std::erfc((x + 0.5 - 50) / (sigma * std::sqrt(2))) / 2;
}

TEST(Effects, BlurFollowsTheGaussianAndSeesPastThePicture) {
  for (const float sigma : {1.5F, 3.9F, 4.F, 8.F, 11.3F, 16.F, 40.F, 200.F}) {
    const Pixmap picture = picture_of({Draw{kLeftHalf, kRed}}, {.blur_sigma = sigma});
    for (int x = 0; x < 100; ++x)
      EXPECT_NEAR(picture.at(x, 0) >> 24, blurred_edge(x, sigma), 2.5) << sigma << " " << x;
  }
}

TEST(Effects, ABlurredBoxOfOneColourOrTwoIsTheProductOfItsEdges) {
  for (const float sigma : {2.F, 3.F, 5.F, 9.F, 17.F}) {
    for (const Color lower : {kRed, kBlue}) {
      const Pixmap picture =
          picture_of({Draw{Rect{-500, -500, 50, 20}, kRed}, Draw{Rect{-500, 20, 50, 50}, lower}},
                     {.blur_sigma = sigma});
      for (int i = 0; i < 100 * 100; ++i) {
        const double across = blurred_edge(i % 100, sigma) / 255;
        const int red_shift = lower == kRed ? 0 : 30;
        ASSERT_NEAR(picture.pixels[i] >> 24, across * blurred_edge(i / 100, sigma), 3.5) << sigma;
        ASSERT_NEAR(picture.pixels[i] >> 16 & 0xff,
                    across * blurred_edge(i / 100 + red_shift, sigma), 3.5)
            << sigma;
      }
    }
  }
}

TEST(Effects, ABlurLeavesFlatColourAsItIs) {
  const Color flat{0.3F, 0.6F, 0.9F, 1};
  const std::uint32_t wanted = picture_of({Draw{kAll, flat}}).at(0, 0);
  for (float sigma = 0.1F; sigma < 320; sigma *= 1.3F)
    EXPECT_EQ(picture_of({Draw{kAll, flat}, BackdropBlur{kAll, sigma}}).at(50, 50), wanted)
        << sigma;
}

TEST(Effects, BackdropBlurStaysWithinItsShape) {
  const Pixmap picture = picture_of({Draw{kLeftHalf, kRed}, BackdropBlur{Rect{0, 0, 100, 50}, 4}});
  for (int x = 0; x < 100; ++x) {
    EXPECT_NEAR(picture.at(x, 20) >> 24, blurred_edge(x, 4), 2.5) << x;
    EXPECT_EQ(picture.at(x, 50), x < 50 ? 0xffff0000 : 0) << x;
  }
}

TEST(Effects, ShadowsLieUnderOrWithinTheContent) {
  const Draw box{Rect{20, 20, 60, 60}, kRed};
  const Pixmap outer = picture_of({box}, {.shadows = {{kBlue, {10, 10}}}});
  EXPECT_EQ(outer.at(55, 55), 0xffff0000);
  EXPECT_EQ(outer.at(65, 65), 0xff0000ff);
  EXPECT_EQ(outer.at(65, 25), 0);
  const Pixmap inner = picture_of({box}, {.shadows = {{kBlue, {10, 10}, 0, true}}});
  EXPECT_EQ(inner.at(25, 25), 0xff0000ff);
  EXPECT_EQ(inner.at(55, 55), 0xffff0000);
  EXPECT_EQ(inner.at(65, 65), 0);
}

TEST(Effects, TheFirstChildMasksTheOthers) {
  const std::vector<Item> items{Draw{kLeftHalf, Color{0, 1, 0, 1}}, Draw{kAll, kRed}};
  const Pixmap by_alpha = picture_of(items, {.mask = MaskMode::Alpha});
  EXPECT_EQ(by_alpha.at(49, 5), 0xffff0000);
  EXPECT_EQ(by_alpha.at(50, 5), 0);
  EXPECT_EQ(picture_of(items, {.mask = MaskMode::Luminance}).at(49, 5), 0xb6b60000);
}

TEST(Effects, AnInvertedClipKeepsTheOutside) {
  const Pixmap picture = picture_of({Draw{kAll, kRed}}, {.clip = Clip{kLeftHalf, true}});
  EXPECT_EQ(picture.at(49, 5), 0);
  EXPECT_EQ(picture.at(50, 5), 0xffff0000);
}

TEST(Effects, AngularAndDiamondGradients) {
  const auto stops = std::make_shared<const std::vector<ColorStop>>(
      std::vector<ColorStop>{{0, {0, 0, 0, 1}}, {1, kBlue}});
  const Transform centre{100, 0, 0, 100, 50.5F, 50.5F};
  const Pixmap angular = picture_of({Draw{kAll, Gradient{GradientKind::Angular, centre, stops}}});
  const Pixmap diamond = picture_of({Draw{kAll, Gradient{GradientKind::Diamond, centre, stops}}});
  for (int y = 1; y < 100; y += 6) {
    for (int x = 1; x < 100; x += 6) {
      const double turn = std::atan2(50 - y, 50 - x) / (2 * M_PI) + 0.5;
      EXPECT_NEAR(angular.at(x, y) & 0xff, 255 * turn, 0.6);
      EXPECT_NEAR(diamond.at(x, y) & 0xff, 2.55 * (std::abs(x - 50) + std::abs(y - 50)), 0.6);
    }
  }
}

TEST(Effects, ImagesRepeatEndAndAverageWhenSmall) {
  Pixmap checks(64, 64);
  for (int i = 0; i < 64 * 64; ++i)
    checks.pixels[i] = (i + i / 64) % 2 == 0 ? 0xff0000fe : 0xff000000;
  const auto image = std::make_shared<const Pixmap>(checks);
  const Pixmap once = picture_of({Draw{kAll, ImagePaint{image, Transform::translate({3, 2})}}});
  EXPECT_EQ(once.at(2, 2), 0);
  EXPECT_EQ(once.at(3, 2), 0xff0000fe);
  EXPECT_EQ(once.at(20, 20), 0xff000000);
  EXPECT_EQ(once.at(67, 2), 0);
  EXPECT_EQ(picture_of({Draw{kAll, ImagePaint{image, {}, ImageEdge::Repeat}}}).at(70, 80),
            0xff0000fe);
  EXPECT_EQ(picture_of({Draw{kAll, ImagePaint{image, Transform::scale(0.2F, 0.2F)}}}).at(5, 5),
            0xff00007f);
}

TEST(Effects, PerspectiveNarrowsWhatIsFurtherAway) {
  const Pixmap picture =
      picture_of({Draw{Rect{0, 0, 100, 100}, kRed}}, {.transform = {.py = 0.01F}});
  EXPECT_EQ(picture.at(95, 2), 0xffff0000);
  EXPECT_EQ(picture.at(48, 48), 0xffff0000);
  EXPECT_EQ(picture.at(60, 45), 0);
  EXPECT_EQ(picture.at(10, 51), 0);
}

TEST(Effects, GlyphsFromTheAtlasMatchTheirPaths) {
  Path disc;
  append_shape(Arc{{0.05F, -0.8F, 0.7F, 0.1F}, 0, 360, 0.5F}, disc);
  const auto outline = std::make_shared<const Path>(disc);
  const GlyphRun run{
      40, {{outline, {-10.25F, 20.5F}}, {outline, {30.75F, 60}}, {outline, {85, 110.25F}}}};
  Path whole;
  append_shape(run, whole);
  const Pixmap from_atlas = picture_of({Draw{run, kRed}});
  const Pixmap from_path = picture_of({Draw{PathShape{std::make_shared<const Path>(whole)}, kRed}});
  EXPECT_EQ(from_atlas.at(35, 46), 0xffff0000);
  for (std::size_t i = 0; i < from_path.pixels.size(); ++i)
    ASSERT_NEAR(from_atlas.pixels[i] >> 24, from_path.pixels[i] >> 24, 24) << i;
}

TEST(Effects, AStrokeCanEndPartWay) {
  Path line;
  line.move_to({0, 50});
  line.line_to({100, 50});
  const Pixmap picture = picture_of({Draw{PathShape{std::make_shared<const Path>(line)}, kRed,
                                          StrokeStyle{.width = 4, .drawn_fraction = 0.3F}}});
  EXPECT_EQ(picture.at(29, 50), 0xffff0000);
  EXPECT_EQ(picture.at(30, 50), 0);
}

TEST(Effects, Rgb565RespectsThePitch) {
  Patch patch = test::patch_of({Draw{kAll, Color{1, 0, 1, 1}}});
  CpuRenderer renderer({9, 2});
  renderer.apply(patch);
  std::vector<std::uint16_t> memory(30);
  renderer.draw({reinterpret_cast<std::byte*>(memory.data()), 9, 2, 20, PixelLayout::Rgb565}, 0);
  for (int i = 0; i < 30; ++i) EXPECT_EQ(memory[i], i < 20 && i % 10 < 9 ? 0xf81f : 0) << i;
}

}  // namespace
}  // namespace steadylight::render
