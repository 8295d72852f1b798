// The GPU must draw what the CPU draws. Without a GPU, these run on Mesa's software driver.
#include <gtest/gtest.h>

#include <map>

#include "displaylist/display_list.h"
#include "displaylist/video_frame.h"
#include "gles/pair.h"
#include "render/random_list.h"

namespace steadylight::test {
namespace {

using namespace displaylist;

constexpr int kTolerance = 3;
constexpr Rect kEverywhere{0, 0, 4096, 4096};

/// These divide by a colour, so that one level of difference below them can become many.
bool is_steep(BlendMode mode) {
  return mode == BlendMode::ColorDodge || mode == BlendMode::ColorBurn || mode >= BlendMode::Hue;
}

Patch without_steep_blends(Patch patch) {
  for (Change& change : patch) {
    auto* set = std::get_if<SetItem>(&change);
    auto* group = set != nullptr ? std::get_if<Group>(&set->item) : nullptr;
    if (group != nullptr && is_steep(group->blend)) group->blend = BlendMode::Multiply;
  }
  return patch;
}

Draw noise(std::uint32_t seed, int side) {
  std::mt19937 engine(seed);
  Pixmap image(side, side);
  for (std::uint32_t& pixel : image.pixels) {
    const std::uint32_t alpha = engine() % 2 == 0 ? 255 : engine() % 256;
    pixel = alpha;
    for (int channel = 0; channel < 3; ++channel) pixel = pixel << 8 | engine() % (alpha + 1);
  }
  return {kEverywhere, ImagePaint{std::make_shared<const Pixmap>(image), {}, ImageEdge::Repeat}};
}

TEST(Agreement, RandomListsAsTheyChange) {
  const char* asked = std::getenv("GLES_TEST_SEEDS");
  const int seeds = asked != nullptr ? std::atoi(asked) : 24;
  for (const int variant : {0, 1}) {
    const int width = variant == 0 ? 550 : 150;
    RendererPair pair(gles_settings(width, 50, {0.2F, 0.4F, 0.9F, variant == 0 ? 1 : 0.5F}));
    for (int seed = variant; seed < seeds; seed += 2) {
      RandomList list(seed, {static_cast<float>(width), 50});
      list.change(60);
      for (int frame = 0; frame < 6; ++frame) {
        EXPECT_LE(pair.draw(without_steep_blends(frame == 0 ? list.whole() : list.change(6))),
                  kTolerance)
            << "seed " << seed << ", frame " << frame;
      }
    }
    EXPECT_GT(pair.counts().draw_calls, 0);
  }
}

TEST(Agreement, LayersFourDeep) {
  RendererPair pair(gles_settings(150, 70, {1, 1, 1, 1}));
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    RandomItems random(seed, {150, 70});
    Patch patch;
    for (std::uint32_t depth = 5; depth-- > 0;) {
      Group layer = random.group();
      layer.visible = layer.isolated = true;
      if (depth > 0) patch.emplace_back(SetItem{ItemId{depth}, layer});
      SetChildren children{ItemId{depth}, {}};
      for (std::uint32_t i = 0; i < 3; ++i) {
        children.children.push_back(ItemId{5 + depth * 3 + i});
        patch.emplace_back(SetItem{children.children.back(), Draw{random.shape(), random.paint()}});
      }
      if (depth < 4) children.children.insert(children.children.end() - 1, ItemId{depth + 1});
      patch.emplace_back(children);
    }
    EXPECT_LE(pair.draw(without_steep_blends(patch)), kTolerance) << "seed " << seed;
  }
}

TEST(Agreement, EachBlendModeAlone) {
  RendererPair pair(gles_settings(96, 96));
  for (int mode = 0; mode <= static_cast<int>(BlendMode::Luminosity); ++mode) {
    Patch patch = patch_of({noise(1, 96), Group{.blend = static_cast<BlendMode>(mode)}});
    patch.emplace_back(SetItem{ItemId{4}, noise(2, 96)});
    patch.emplace_back(SetChildren{ItemId{3}, {ItemId{4}}});
    EXPECT_LE(pair.draw(patch), 1) << "mode " << mode;
  }
}

TEST(Agreement, WideBlursAtALowerResolution) {
  RendererPair pair(gles_settings(300, 200, {0, 0, 0, 1}));
  for (const float sigma : {12.F, 30.F, 100.F}) {
    const Group group{.shadows = {{{1, 0, 0, 1}, {20, 9}, sigma}}, .blur_sigma = sigma};
    EXPECT_LE(pair.draw(patch_of({Draw{Rect{50, 40, 230, 150}, Color{1, 1, 1, 1}}}, group)),
              kTolerance)
        << sigma;
  }
}

TEST(Agreement, MoreLayersThanOneBatchHolds) {
  RendererPair pair(gles_settings(1024, 600));
  Patch patch = patch_of({Group{.opacity = 0.5F}, Group{.opacity = 0.5F}, Group{.opacity = 0.5F},
                          Group{.opacity = 0.5F}});
  for (std::uint32_t i = 2; i < 6; ++i) {
    patch.emplace_back(SetItem{ItemId{i + 4}, noise(i, 33)});
    patch.emplace_back(SetChildren{ItemId{i}, {ItemId{i + 4}}});
  }
  EXPECT_LE(pair.draw(patch), kTolerance);
  EXPECT_GT(pair.counts().draw_calls, 6);
}

Patch showing(VideoFrame frame, const std::vector<std::uint8_t>& bytes, const Group& group = {}) {
  const auto memory = std::make_shared<std::vector<std::uint8_t>>(bytes);
  frame.memory = {memory, reinterpret_cast<const std::byte*>(memory->data())};
  const Size size{static_cast<float>(frame.width), static_cast<float>(frame.height)};
  return patch_of(
      {Draw{Rect::of(size), ImagePaint{std::make_shared<const Pixmap>(1, 1),
                                       Transform::scale(size.width, size.height), ImageEdge::Clamp,
                                       1, std::make_shared<const VideoFrame>(frame)}}},
      group);
}

TEST(Video, HasTheRightMatrixAndRange) {
  struct Case {
    YuvMatrix matrix;
    bool full_range;
    std::array<std::uint8_t, 3> yuv;
    std::uint32_t expected;
  };
  // The 75% colour bars of ITU-R BT.601 and BT.709, and two colours of JPEG.
  const std::array<Case, 8> cases{{{YuvMatrix::Rec601, false, {162, 44, 142}, 0xffbfbf00},
                                   {YuvMatrix::Rec601, false, {65, 100, 212}, 0xffbf0000},
                                   {YuvMatrix::Rec601, false, {35, 212, 114}, 0xff0000bf},
                                   {YuvMatrix::Rec709, false, {145, 147, 44}, 0xff00bfbf},
                                   {YuvMatrix::Rec709, false, {63, 193, 204}, 0xffbf00bf},
                                   {YuvMatrix::Rec709, false, {235, 128, 128}, 0xffffffff},
                                   {YuvMatrix::Rec601, true, {150, 44, 21}, 0xff00ff00},
                                   {YuvMatrix::Rec601, true, {16, 128, 128}, 0xff101010}}};
  RendererPair pair(gles_settings(2, 2));
  for (const auto& [matrix, full_range, yuv, expected] : cases) {
    const auto [y, u, v] = yuv;
    Pixmap wanted(2, 2);
    wanted.pixels.assign(4, expected);
    pair.draw(showing({VideoFormat::Nv12, matrix, full_range, 2, 2, 4, 8},
                      {y, y, 0, 0, y, y, 0, 0, u, v, 0, 0}));
    EXPECT_LE(std::max(levels_apart(pair.by_cpu, wanted), levels_apart(pair.by_gpu, wanted)), 1);
    pair.draw(showing({VideoFormat::Yuyv, matrix, full_range, 2, 2, 4}, {y, u, y, v, y, u, y, v}));
    EXPECT_LE(std::max(levels_apart(pair.by_cpu, wanted), levels_apart(pair.by_gpu, wanted)), 1);
  }
}

TEST(Video, HasTheRightChannelOrder) {
  RendererPair pair(gles_settings(1, 1));
  for (const auto& [format, expected] : {std::pair{VideoFormat::Xrgb8888, 0xff302010},
                                         {VideoFormat::Argb8888, 0x80302010},
                                         {VideoFormat::Xbgr8888, 0xff102030},
                                         {VideoFormat::Abgr8888, 0x80102030}}) {
    EXPECT_EQ(pair.draw(showing({format, {}, false, 1, 1, 4}, {0x10, 0x20, 0x30, 0x80})), 0);
    EXPECT_EQ(pair.by_cpu.pixels[0], expected);
  }
}

TEST(Video, AgreesUnderATransformAClipAndOpacity) {
  RendererPair pair(gles_settings(120, 90, {0, 0, 1, 1}));
  std::mt19937 engine(1);
  std::vector<std::uint8_t> bytes(168 * 45);
  for (std::uint8_t& byte : bytes) byte = engine();
  const Group group{.transform = Transform::rotate(10) * Transform::scale(2.7F, 2.1F),
                    .clip = Clip{RoundedRect{{0, 0, 40, 30}, {9, 9, 9, 9}}},
                    .opacity = 0.8F};
  for (const VideoFormat format : {VideoFormat::Xrgb8888, VideoFormat::Nv12, VideoFormat::Yuyv}) {
    const Patch patch = showing({format, {}, false, 40, 30, 168, 168 * 30}, bytes, group);
    EXPECT_LE(pair.draw(patch), kTolerance);
    EXPECT_NE(pair.by_gpu.at(40, 40), 0xff0000ff);
    for (const InstructionSet set : instruction_sets())
      EXPECT_TRUE(draw_patch(patch, {120, 90, {0, 0, 1, 1}, 1, set}) == pair.by_cpu)
          << name_of(set);
  }
}

}  // namespace
}  // namespace steadylight::test
