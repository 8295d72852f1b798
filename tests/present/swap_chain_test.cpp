#include <random>

#include "present/output/screen.h"
#include "rig.h"

namespace steadylight::present {
namespace {

using namespace std::chrono_literals;

std::vector<std::int64_t> refreshes_of(const std::vector<PresentReport>& reports) {
  std::vector<std::int64_t> refreshes(reports.size());
  for (const PresentReport& report : reports) {
    refreshes.at(report.id - 1) = report.dropped ? -1 : report.refresh;
  }
  return refreshes;
}

TEST(SwapChain, TheVirtualClockPutsRefreshKAtKSixtieths) {
  Rig rig;
  for (int k = 0; k < 200; ++k) {
    rig.show(k, {.not_before = k});
    must(rig.output->wait(rig.display.clock().time_of(k)));
    const PresentReport report = rig.chain.next_report().value();
    ASSERT_EQ(report.refresh, k);
    ASSERT_EQ(report.time.time_since_epoch(), from_seconds(k / 60.0));
  }
}

TEST(SwapChain, P3_RefusesTooFewOrTooManyBackBuffers) {
  const auto output = must(open_output(small_virtual_output()));
  for (const int count : {1, 5}) {
    EXPECT_TRUE(
        fails_with(SwapChain::create(output->display(0), {.back_buffers = count}), "2 to 4"));
  }
}

TEST(SwapChain, P5_P6_P7_ExactRefreshes) {
  Rig rig(small_virtual_output(), {.back_buffers = 4});
  rig.show(1, {.force_immediate = true});  // Nothing to replace: the next free refresh.
  rig.show(2, {.interval = 3});
  rig.show(3, {.interval = 2});
  rig.show(4, {.force_immediate = true});  // Takes the slot of 3.
  must(rig.chain.present({}));
  rig.show(6);
  EXPECT_EQ(refreshes_of(rig.drain()), (std::vector<std::int64_t>{0, 3, -1, 5, 6, 7}));
}

TEST(SwapChain, P7_AnImmediateRepeatCostsNoRefreshAndLosesNoPicture) {
  Rig rig;
  rig.show(1);
  rig.show(2);
  must(rig.chain.present({.force_immediate = true}));
  EXPECT_EQ(refreshes_of(rig.drain()), (std::vector<std::int64_t>{0, -1, 1}));
  EXPECT_EQ(rig.color(), 2);
}

TEST(SwapChain, P6_P7_P13_WhatACopyChainCannotDo) {
  Rig whole_screen(small_virtual_output(), {.model = SwapModel::Copy});
  EXPECT_TRUE(fails_with(whole_screen.chain.present({.force_immediate = true}), "flip model"));
  EXPECT_TRUE(whole_screen.chain.present({}));

  setenv("SDL_VIDEODRIVER", "dummy", 1);
  Rig window({.kind = OutputKind::Window}, {.model = SwapModel::Copy});
  unsetenv("SDL_VIDEODRIVER");
  EXPECT_TRUE(fails_with(window.chain.present({}), "whole screen"));
  EXPECT_EQ(window.chain.statistics().quality, Statistics::Quality::Unavailable);
  EXPECT_EQ(window.chain.last_present_count(), 0);
}

TEST(SwapChain, P11_TheRefreshCountsAreEqualOnlyWithAPresentOnEachRefresh) {
  Rig rig;
  rig.chain.statistics();
  rig.show(1);
  rig.show(2);
  rig.drain();
  EXPECT_EQ(rig.chain.statistics().sync.refresh, 1);
  rig.run_for(50ms + 1us);
  const Statistics later = rig.chain.statistics();
  EXPECT_EQ(later.present_refresh, 1);
  EXPECT_EQ(later.sync.refresh, 4);
}

TEST(SwapChain, P12_P13_ModeChangeHotPlugAndLostFeedbackStartASequence) {
  Rig rig;
  const auto next_two = [&] {
    return std::vector{rig.chain.statistics().quality, rig.chain.statistics().quality};
  };
  using enum Statistics::Quality;
  EXPECT_EQ(next_two(), (std::vector{Disjoint, Measured}));
  rig.controls().change_mode({32, 32, Rate{50}});
  EXPECT_EQ(next_two(), (std::vector{Disjoint, Measured}));
  rig.controls().set_plugged(false);
  rig.controls().set_plugged(true);
  EXPECT_EQ(next_two(), (std::vector{Disjoint, Measured}));
  rig.controls().set_feedback(false);
  EXPECT_EQ(next_two(), (std::vector{Disjoint, Estimated}));
}

TEST(SwapChain, BuffersFollowTheModeAndFramesOfTheOldOneAreDropped) {
  for (const SwapModel model : {SwapModel::Flip, SwapModel::Copy}) {
    Rig rig(small_virtual_output(), {.model = model});
    rig.show(1);
    rig.show(2);
    const BackBuffer old = must(rig.chain.acquire());
    rig.controls().change_mode({20, 10});
    must(rig.chain.present({.buffer = old.index}));
    const BackBuffer fresh = must(rig.chain.acquire());
    EXPECT_EQ(fresh.shape, (BufferShape{20, 10, 128}));
    EXPECT_EQ(fresh.age, 0);
    must(rig.chain.present({.buffer = fresh.index}));
    EXPECT_EQ(refreshes_of(rig.drain()), (std::vector<std::int64_t>{0, -1, -1, 3}));
    EXPECT_EQ(rig.display.screenshot().width, 20);
  }
}

TEST(SwapChain, OnePresentInFlightUsesTwoBuffersOfAgeTwo) {
  Rig rig;
  std::vector<int> ages;
  for (int frame = 0; frame < 6; ++frame) {
    if (frame == 4) rig.chain.forget_contents();
    const BackBuffer buffer = must(rig.chain.acquire());
    EXPECT_LT(buffer.index, 2);
    ages.push_back(buffer.age);
    must(rig.chain.present({.buffer = buffer.index}));
    rig.drain();
  }
  EXPECT_EQ(ages, (std::vector{0, 0, 2, 2, 0, 0}));
}

TEST(SwapChain, P26_ACopyChainTurnsAndCopiesOnlyWhatChanged) {
  std::mt19937 random(1);
  for (const int degrees : {0, 90, 180, 270}) {
    OutputSettings settings = small_virtual_output();
    settings.displays[0] = {.width = 150, .height = 70};
    Rig rig(settings, {.model = SwapModel::Copy, .rotation = static_cast<Rotation>(degrees)});
    Pixmap upright = degrees % 180 == 0 ? Pixmap(150, 70) : Pixmap(70, 150);
    for (int frame = 0; frame < 60; ++frame) {
      const BackBuffer buffer = must(rig.chain.acquire());
      ASSERT_EQ(buffer.age, frame == 0 ? 0 : 1);
      const int x = static_cast<int>(random() % (upright.width - 9));
      const int y = static_cast<int>(random() % (upright.height - 5));
      const PixelRect area = frame == 0 ? PixelRect{0, 0, upright.width, upright.height}
                                        : PixelRect{x, y, x + 9, y + 5};
      const std::uint32_t color = random() | 0xff000000;
      fill(buffer.pixels, area, color);
      fill(upright.view(), area, color);
      must(rig.chain.present({.buffer = buffer.index, .damage = {&area, 1}}));
    }
    rig.drain();
    for (int turn = 0; turn < degrees; turn += 90) {
      Pixmap next(upright.height, upright.width);
      for (int y = 0; y < upright.height; ++y) {
        for (int x = 0; x < upright.width; ++x)
          next.at(upright.height - 1 - y, x) = upright.at(x, y);
      }
      upright = next;
    }
    EXPECT_TRUE(rig.display.screenshot() == upright) << degrees;
    EXPECT_LT(rig.chain.bytes_copied(), 7 * 150 * 70 * 4);
  }
}

TEST(SwapChain, P30_AWaitForAFenceThatNeverSignalsEnds) {
  Rig rig;
  const TestFence never;
  rig.show(1, {.fence = never.fd()});
  EXPECT_TRUE(fails_with(rig.chain.wait_until_waiting(0), "no frame for 10 s"));
}

TEST(SwapChain, TheRenderersNeedsAreNegotiated) {
  buffers::Constraints needs{.usage = {buffers::Usage::CpuWrite},
                             .images = {{.format = buffers::Format::Xrgb8888,
                                         .color_spaces = {buffers::ColorSpace::Srgb},
                                         .stride = {.divisor = 384}}}};
  Rig rig(small_virtual_output(), {.renderer = &needs});
  EXPECT_EQ(must(rig.chain.acquire()).shape.stride, 384);

  needs.images[0].width.max = 32;
  const auto output = must(open_output(small_virtual_output()));
  EXPECT_TRUE(fails_with(SwapChain::create(output->display(0), {.renderer = &needs}), "width"));
}

TEST(SwapChain, AnotherMappingSeesTheSamePixels) {
  OutputSettings settings = small_virtual_output();
  settings.displays[0] = {.width = 1024, .height = 600, .layout = PixelLayout::Argb8888};
  Rig rig(settings);
  const BackBuffer buffer = must(rig.chain.acquire());
  fill(must(MappedBuffer::map(buffer.fd, buffer.shape)).pixels(), {0, 0, 1024, 600}, 0xabcdef);
  must(rig.chain.present({.buffer = buffer.index}));
  rig.drain();
  EXPECT_EQ(rig.display.screenshot().pixels.back(), 0xffabcdef);
  EXPECT_TRUE(fails_with(MappedBuffer::map(buffer.fd, {4096, 4096, 16384}), "needs"));
}

TEST(VirtualDisplay, RefusesWhatHardwareRefuses) {
  Rig rig;
  auto& screen = dynamic_cast<Screen&>(rig.display);
  const auto buffer = [](int width, std::uint32_t id) {
    return std::make_shared<Framebuffer>(Framebuffer{.shape = {width, 48, 256}, .id = id});
  };
  EXPECT_TRUE(fails_with(screen.commit(buffer(64, 0), {}, {}), "not its own"));
  EXPECT_TRUE(fails_with(screen.commit(buffer(63, 1), {}, {}), "differs from its mode"));
  rig.show(1);
  EXPECT_TRUE(fails_with(screen.commit(buffer(64, 1), {}, {}), "busy"));
  EXPECT_TRUE(fails_with(rig.chain.present({.buffer = 0}), "not acquired"));
}

TEST(Output, ModesAreReadAsPeopleWriteThem) {
  OutputSettings settings = small_virtual_output();
  for (const char* mode : {"800x480@59.94", " 800 X 480 @ 59.94 Hz custom", "800×480@59.94"}) {
    settings.displays[0].mode = mode;
    EXPECT_EQ(must(open_output(settings))->display(0).mode(), (Mode{800, 480, {2997, 50}})) << mode;
  }
  for (const char* mode : {"800", "800x", "0x480", "99999x480", "8x8@0", "8x8@nan", "8x8 big"}) {
    settings.displays[0].mode = mode;
    EXPECT_FALSE(open_output(settings)) << mode;
  }
  EXPECT_TRUE(fails_with(parse_output_kind("windows"), "'window'"));
}

}  // namespace
}  // namespace steadylight::present
