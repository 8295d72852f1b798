#include <gtest/gtest.h>

#include "render/drawing.h"
#include "render/random_list.h"

namespace steadylight::render {
namespace {

using namespace displaylist;

// Wider than a tile, and no multiple of a cell.
const CpuSettings kOddPicture{547, 61, {0.1F, 0.2F, 0.3F, 1}};
constexpr Size kOddSize{547, 61};

TEST(Redraw, PartialEqualsFullByteForByte) {
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    test::RandomList list(seed, kOddSize);
    CpuRenderer renderer(kOddPicture);
    const int buffer_count = 1 + static_cast<int>(seed % 3);
    std::vector<Pixmap> buffers(buffer_count, Pixmap(kOddPicture.width, kOddPicture.height));
    for (int frame = 0; frame < 30; ++frame) {
      Patch patch = list.change(frame == 0 ? 30 : 1 + frame % 3);
      renderer.apply(patch);
      Pixmap& buffer = buffers[frame % buffer_count];
      renderer.draw(buffer.view(), frame < buffer_count ? 0 : buffer_count);
      ASSERT_TRUE(buffer == test::draw_patch(list.whole(), kOddPicture))
          << "seed " << seed << ", frame " << frame;
    }
  }
}

TEST(Redraw, AFilteredGroupThatMovesEqualsOneDrawnThere) {
  const std::vector<Item> items{
      Draw{RoundedRect{{10, 10, 40, 30}, {6, 6, 6, 6}}, Color{1, 0, 0, 1}}};
  for (Group group : {Group{.blur_sigma = 5}, Group{.shadows = {{{0, 1, 0, 1}, {2.5F, 3}, 2}}}}) {
    CpuRenderer renderer(kOddPicture);
    Pixmap picture(kOddPicture.width, kOddPicture.height);
    int age = 0;
    for (const float x : {100.F, 103.F, 240.F, 240.5F, 250.5F, 530.F, 900.F, 100.F, -20.F, -21.F}) {
      group.transform = Transform::translate({x, std::floor(x / 50)});
      Patch patch = age == 0 ? test::patch_of(items, group) : Patch{SetItem{ItemId{1}, group}};
      renderer.apply(patch);
      renderer.draw(picture.view(), std::exchange(age, 1));
      ASSERT_TRUE(picture == test::draw_patch(test::patch_of(items, group), kOddPicture)) << x;
    }
  }
}

TEST(Redraw, ReportedDamageHoldsEveryChangedPixel) {
  test::RandomList list(7, kOddSize);
  CpuRenderer renderer(kOddPicture);
  Pixmap picture(kOddPicture.width, kOddPicture.height);
  Pixmap patched = picture;
  std::vector<PixelRect> rects;
  for (int frame = 0; frame < 100; ++frame) {
    Patch patch = list.change(1);
    renderer.apply(patch);
    renderer.draw(picture.view(), 0);
    renderer.damaged_rects(3, rects);
    ASSERT_LE(rects.size(), 3);
    for (const PixelRect& rect : rects) {
      for (int y = rect.top; y < rect.bottom; ++y)
        std::copy_n(&picture.at(rect.left, y), rect.width(), &patched.at(rect.left, y));
    }
    ASSERT_TRUE(patched == picture) << "frame " << frame;
  }
}

TEST(Redraw, EveryInstructionSetAndThreadCountGivesTheSameBytes) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    test::RandomList list(seed, {800, 200});
    list.change(300);
    const Pixmap expected = test::draw_patch(list.whole(), {800, 200});
    for (const InstructionSet set : instruction_sets()) {
      const int threads = 1 + static_cast<int>(seed % 3);
      ASSERT_TRUE(test::draw_patch(list.whole(), {800, 200, {}, threads, set}) == expected)
          << name_of(set) << ", seed " << seed;
    }
  }
}

class SmallChange : public testing::Test {
 protected:
  std::int64_t damage_from(const Item& before, const Item& after) {
    Patch patch = test::patch_of({before});
    renderer.apply(patch);
    renderer.draw(picture.view(), 0);
    patch.emplace_back(SetItem{ItemId{2}, after});
    renderer.apply(patch);
    if (!renderer.prepare()) return 0;
    renderer.draw(picture.view(), 1);
    return renderer.damaged_pixels();
  }

  CpuRenderer renderer{{700, 700}};
  Pixmap picture{700, 700};
};

TEST_F(SmallChange, AGrowingArcDamagesOnlyItsEnd) {
  const auto arc = [](float sweep) {
    return Draw{Arc{{50, 50, 650, 650}, 135, sweep, 1}, Color{1, 1, 1, 1},
                StrokeStyle{16, LineCap::Round}};
  };
  const std::int64_t damage = damage_from(arc(200), arc(202));
  EXPECT_GT(damage, 10 * 16);
  EXPECT_LT(damage, 3000);
}

TEST_F(SmallChange, AGrowingClipDamagesOnlyWhatItUncovers) {
  const auto window = [](float width) { return Group{.clip = Clip{Rect{0, 0, width, 40}}}; };
  Patch patch = test::patch_of({Draw{Rect{0, 0, 600, 40}, Color{1, 0, 0, 1}}}, window(400));
  renderer.apply(patch);
  renderer.draw(picture.view(), 0);
  for (const float width : {408.F, 416.F, 424.F}) {
    patch.emplace_back(SetItem{ItemId{1}, window(width)});
    renderer.apply(patch);
    renderer.draw(picture.view(), 1);
    EXPECT_EQ(renderer.damaged_pixels(), 8 * 40);
    EXPECT_EQ(picture.at(static_cast<int>(width) - 1, 5), 0xffff0000);
    EXPECT_EQ(picture.at(static_cast<int>(width), 5), 0);
  }
}

TEST_F(SmallChange, TheSameItemAgainNeedsNoFrame) {
  const Draw box{Rect{1, 1, 90, 90}, Color{1, 0, 0, 1}};
  EXPECT_EQ(damage_from(box, box), 0);
}

// It has too many pieces of edges to be rasterised in one go, unlike each of its teeth.
TEST(Redraw, AHugePathEqualsItsPartsDrawnSingly) {
  Path comb;
  std::vector<Item> teeth;
  for (int i = 0; i < 150; ++i) {
    const auto x = static_cast<float>(i) * 7.3F;
    Path tooth;
    tooth.move_to({x, 0.5F});
    tooth.line_to({x + 90, 690});
    tooth.line_to({x + 3, 2});
    comb.append(tooth);
    teeth.emplace_back(Draw{PathShape{std::make_shared<const Path>(tooth)}, Color{1, 1, 1, 1}});
  }
  const Draw whole{PathShape{std::make_shared<const Path>(comb)}, Color{1, 1, 1, 1}};
  EXPECT_TRUE(test::draw_patch(test::patch_of({whole}), {1300, 700}) ==
              test::draw_patch(test::patch_of(teeth), {1300, 700}));
}

TEST(Redraw, AResizedPictureIsDrawnWhole) {
  test::RandomList list(3, kOddSize);
  Patch patch = list.change(40);
  CpuRenderer renderer({100, 30, kOddPicture.background});
  renderer.apply(patch);
  renderer.draw(Pixmap(100, 30).view(), 0);
  renderer.resize(kOddPicture.width, kOddPicture.height);
  Pixmap picture(kOddPicture.width, kOddPicture.height);
  renderer.draw(picture.view(), 1);
  EXPECT_TRUE(picture == test::draw_patch(list.whole(), kOddPicture));
}

TEST(Redraw, NumbersThatAreNotFiniteOrHugeSpoilOnlyTheirOwnItem) {
  const Draw corner{Rect{0, 0, 4, 4}, Color{0, 1, 0, 1}};
  for (const float wild : {NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e20F, 1e9F, 1e-30F, 0.F}) {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
      test::RandomItems random(seed, kOddSize);
      Path path = random.path();
      path.cubic_to({wild, 3}, {20, wild}, {seed % 2 == 0 ? wild : 9, 40});
      Group group = random.group();
      std::array<float*, 8> numbers{&group.transform.a,  &group.transform.b, &group.transform.tx,
                                    &group.transform.px, &group.transform.w, &group.opacity,
                                    &group.blur_sigma,   &group.transform.ty};
      *numbers[seed % numbers.size()] = wild;
      StrokeStyle stroke = random.stroke();
      stroke.dashes = {wild, 4};
      const PathShape shape{std::make_shared<const Path>(path)};
      Patch patch = test::patch_of(
          {Draw{shape, random.paint()}, Draw{shape, random.paint(), stroke},
           Draw{random.shape(), Color{wild, 0, 0, wild}, StrokeStyle{wild, LineCap::Round}},
           Draw{Arc{{0, 0, 50, wild}, wild, wild, wild, wild}, random.paint()},
           Draw{RoundedRect{{0, 0, 50, 50}, {wild, 1, wild, 1}}, random.paint()},
           Draw{GlyphRun{wild, {{shape.path, {5, 30}}, {shape.path, {wild, 30}}}}, random.paint()},
           BackdropBlur{random.shape(), wild}, random.item()},
          group);
      patch.emplace_back(SetItem{ItemId{20}, corner});
      patch.emplace_back(SetChildren{kRootItem, {ItemId{1}, ItemId{20}}});
      ASSERT_EQ(test::draw_patch(patch, kOddPicture).at(1, 1), 0xff00ff00) << wild << " " << seed;
    }
  }
}

}  // namespace
}  // namespace steadylight::render
