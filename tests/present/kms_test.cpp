// What the guest of kms-vm cannot show, on a fake device.
#include <sys/mman.h>

#include <cmath>

#include "base/file.h"
#include "fake_drm.h"
#include "rig.h"
#include "steadylight/present/backlight.h"
#include "support/paths.h"

namespace steadylight::present {
namespace {

using EventKind = OutputEvent::Kind;

TEST(FakeKms, P31_TheFirstPresentSetsTheModeAndExitLeavesNothingBehind) {
  FakeDrm drm;
  const int descriptors = open_descriptor_count();
  {
    Rig rig(drm.output_settings());
    EXPECT_EQ(rig.display.name(), "HDMI-A-1");
    EXPECT_EQ(rig.display.mode(), (Mode{64, 48, Rate{200}}));
    EXPECT_EQ(drm.counts().modesets, 0);
    const BackBuffer buffer = must(rig.chain.acquire());
    EXPECT_EQ(buffer.shape.stride, 512) << "the driver's pitch";
    rig.chain.release(buffer.index);
    for (int frame = 1; frame <= 5; ++frame) rig.show(frame);
    rig.drain();
    EXPECT_EQ(drm.color(0), 5);
    EXPECT_EQ(drm.counts().commits_allowing_modeset, 1);
  }
  EXPECT_EQ(drm.counts().framebuffers + drm.counts().blobs, 0);
  EXPECT_EQ(open_descriptor_count(), descriptors);
}

TEST(FakeKms, TheRefreshCountSurvivesTheKernelsWrap) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  for (int frame = 0; frame < 10; ++frame) rig.show(frame);
  const auto reports = rig.drain();
  EXPECT_EQ(reports.back().refresh - reports[0].refresh,
            Rate{200}.ticks(reports.back().time - reports[0].time));
  EXPECT_TRUE(rig.events().empty()) << "no new sequence";
}

TEST(FakeKms, ACounterWithNoTimeLeavesTheClockAlone) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  rig.show(1);
  const PresentReport shown = rig.drain().at(0);
  drm.set_faults({.no_counter_time = true});
  std::this_thread::sleep_for(Rate{200}.span(2));
  EXPECT_GE(rig.display.clock().time, shown.time);
  EXPECT_TRUE(rig.events().empty()) << "no new sequence";
}

TEST(FakeKms, DamageIsPassedOnWithThatOfReplacedFrames) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  const PixelRect first{1, 2, 3, 4};
  const PixelRect second{30, 30, 999, 40};
  rig.show(1);
  rig.show(2, {.damage = {&first, 1}});
  rig.show(3, {.damage = {&second, 1}, .force_immediate = true});
  rig.drain();
  EXPECT_EQ(drm.counts().last_damage, (std::vector<PixelRect>{{30, 30, 64, 40}, first}));
}

TEST(FakeKms, TwoScreensHaveTheirOwnPicturesModesAndClocks) {
  FakeDrm drm;
  drm.plug(1, {FakeDrm::timings(32, 16, 50)});
  OutputSettings settings = drm.output_settings();
  settings.displays = {{}, {.connector = "hdmi-a-1", .layout = PixelLayout::Rgb565}};
  Rig rig(settings);
  SwapChain other = must(SwapChain::create(rig.output->display(1)));
  EXPECT_EQ(rig.display.name(), "HDMI-A-2") << "the named connector is left to its display";
  EXPECT_EQ(rig.display.clock().rate, Rate{50});
  EXPECT_EQ(rig.output->display(1).clock().rate, Rate{200});

  const BackBuffer buffer = must(other.acquire());
  fill(buffer.pixels, {0, 0, 64, 48}, 0xf800);
  must(other.present({.buffer = buffer.index}));
  rig.show(0x00ff00);
  rig.drain();
  must(other.wait_until_waiting(0));
  EXPECT_EQ(drm.color(0), 0xf800);
  EXPECT_EQ(drm.color(1), 0x00ff00);
  EXPECT_EQ(rig.output->display(1).screenshot().pixels[0], 0xffff0000);
}

TEST(FakeKms, HotPlugMovesToTheNewScreenAndItsMode) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  rig.show(1);  // Still in flight when the screen goes.
  drm.plug(0, {});
  rig.output->rescan();
  rig.show(2);
  EXPECT_TRUE(rig.drain().at(1).dropped);
  EXPECT_FALSE(drm.color(0));

  drm.plug(1, {FakeDrm::timings(32, 16, 100)});
  rig.output->rescan();
  EXPECT_EQ(rig.events(), (std::vector{EventKind::Hidden, EventKind::Changed}));
  rig.show(3);
  rig.drain();
  EXPECT_EQ(drm.color(1), 3);

  drm.plug(1, {FakeDrm::timings(48, 16, 100)});  // Swapped between two looks.
  rig.output->rescan();
  EXPECT_EQ(rig.display.mode().width, 48);
}

TEST(FakeKms, TakesOverFromASplashWithNoModesetAndGivesItBack) {
  FakeDrm drm;
  drm.show_splash(FakeDrm::timings(40, 30, 100));
  {
    Rig rig(drm.output_settings());
    rig.show(1);
    rig.drain();
    EXPECT_EQ(rig.display.mode().width, 40);
    EXPECT_EQ(drm.color(0), 1);
    EXPECT_EQ(drm.counts().commits_allowing_modeset, 0);
    EXPECT_FALSE(drm.cursor_shows());
  }
  EXPECT_EQ(drm.counts().restored_framebuffer, FakeDrm::kSplashFramebuffer);
}

TEST(FakeKms, OffSwitchesTheCrtcOffAndOnWaitsForAFreshPicture) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  rig.show(1);
  rig.display.set_on(false);
  rig.drain();
  EXPECT_FALSE(drm.color(0));
  rig.display.set_on(true);
  must(rig.output->dispatch());
  EXPECT_FALSE(drm.color(0));
  rig.show(2);
  rig.drain();
  EXPECT_EQ(drm.color(0), 2);
}

TEST(FakeKms, TheSplashComesBackAfterARunThatWasOffThroughout) {
  FakeDrm drm;
  drm.show_splash(FakeDrm::timings(40, 30, 100));
  Rig(drm.output_settings()).display.set_on(false);
  EXPECT_EQ(drm.counts().restored_framebuffer, FakeDrm::kSplashFramebuffer);
}

TEST(FakeKms, OffUnderAnotherMasterTakesEffectOnceItIsGone) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  rig.show(1);
  rig.drain();
  drm.set_faults({.other_master = true});
  rig.display.set_on(false);
  drm.set_faults({});
  const Instant deadline = monotonic_now() + std::chrono::seconds(30);
  while (drm.color(0) && monotonic_now() < deadline) must(rig.output->wait(deadline));
  EXPECT_FALSE(drm.color(0));
}

TEST(FakeKms, P30_ABusyCommitIsRetriedAndLosesNoFrame) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  drm.set_faults({.commit_errors = {EBUSY, EBUSY, EBUSY}});
  rig.show(1);
  rig.show(2);
  for (const PresentReport& report : rig.drain()) EXPECT_FALSE(report.dropped);
  EXPECT_EQ(drm.counts().flips, 2);
}

TEST(FakeKms, P29_ARefusedCommitClosesItsFenceAndNamesTheMode) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  const TestFence fence;
  const BackBuffer buffer = must(rig.chain.acquire());
  const int descriptors = open_descriptor_count();
  drm.set_faults({.commit_errors = {EINVAL}});
  EXPECT_TRUE(fails_with(rig.chain.present({.buffer = buffer.index, .fence = fence.fd()}),
                         "HDMI-A-1 refuses 64x48 at 200 Hz"));
  EXPECT_EQ(open_descriptor_count(), descriptors);
}

TEST(FakeKms, P29_P30_TheOutFenceStandsInForAnEventThatNeverComes) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  drm.set_faults({.lost_events = 1});
  rig.show(1);
  rig.show(2);
  EXPECT_EQ(rig.drain().size(), 2);
  EXPECT_EQ(drm.counts().commits_allowing_modeset, 1);
}

TEST(FakeKms, AFlipThatTheKernelDroppedIsRepeatedWithNoModeset) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  rig.show(1);
  rig.drain();
  drm.set_faults({.stuck_flips = 1});
  rig.show(2);
  EXPECT_FALSE(rig.drain().at(0).dropped);
  EXPECT_EQ(drm.color(0), 2);
  EXPECT_EQ(drm.counts().commits_allowing_modeset, 1);
}

TEST(FakeKms, ASlowFlipIsLeftAlone) {
  FakeDrm drm;
  drm.plug(0, {FakeDrm::timings(64, 48, 4)});
  Rig rig(drm.output_settings());
  rig.show(1);
  rig.show(2);
  for (const PresentReport& report : rig.drain()) EXPECT_FALSE(report.estimated);
  EXPECT_EQ(drm.counts().flips, 2);
}

TEST(FakeKms, AScreenThatMirroredTheSplashIsDetachedAndGivenBack) {
  FakeDrm drm;
  drm.show_splash(FakeDrm::timings(40, 30, 100), true);
  {
    Rig rig(drm.output_settings());
    rig.show(1);
    rig.drain();
    EXPECT_EQ(drm.color(0), 1);
    EXPECT_FALSE(drm.is_attached(1));
  }
  EXPECT_EQ(drm.counts().restored_connectors, 2);
  drm.show_splash(FakeDrm::timings(40, 30, 100), true);
  Rig rig(drm.output_settings());
  rig.display.set_on(false);
  EXPECT_FALSE(drm.is_attached(0) || drm.is_attached(1));
}

TEST(FakeKms, AMirroringScreenThatBecameOurSecondDisplayStaysLit) {
  FakeDrm drm;
  drm.plug(1, {FakeDrm::timings(40, 30, 100)});
  drm.show_splash(FakeDrm::timings(40, 30, 100), true);
  OutputSettings settings = drm.output_settings();
  settings.displays = {{}, {}};
  Rig rig(settings);
  SwapChain other = must(SwapChain::create(rig.output->display(1)));
  must(other.present({.buffer = must(other.acquire()).index}));
  must(other.wait_until_waiting(0));
  rig.show(1);
  rig.drain();
  EXPECT_EQ(drm.color(0), 1);
  EXPECT_EQ(drm.color(1), 0);
}

TEST(FakeKms, ADriverThatCannotExportGetsCopiesOfWhatChanged) {
  FakeDrm drm;
  drm.set_faults({.no_export = true});
  {
    Rig rig(drm.output_settings());
    EXPECT_TRUE(rig.chain.modifiers().empty());
    for (int frame = 0; frame < 6; ++frame) {
      const BackBuffer buffer = must(rig.chain.acquire());
      for (int x = 0; x <= frame; ++x) fill(buffer.pixels, {x, 0, x + 1, 1}, x + 1);
      const PixelRect added{frame, 0, frame + 1, 1};
      must(rig.chain.present({.buffer = buffer.index, .damage = {&added, 1}}));
      rig.drain();
      for (int x = 0; x <= frame; ++x) EXPECT_EQ(drm.color(0, x), x + 1) << frame;
    }
  }
  EXPECT_EQ(drm.counts().framebuffers, 0);
}

Result<> substitute_tiled(SwapChain& chain, int index, std::uint64_t modifier = FakeDrm::kTiled) {
  return chain.substitute(index, OwnedFd(memfd_create("tiled", MFD_CLOEXEC)),
                          {modifier, 2, {512, 128}, {0, 512 * 64}});
}

TEST(FakeKms, ShowsAGpusTiledBuffersUntilTheCpuNeedsOne) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  EXPECT_TRUE(std::ranges::equal(rig.chain.modifiers(), std::array{FakeDrm::kTiled}));
  for (int frame = 0; frame < 4; ++frame) {
    const BackBuffer buffer = must(rig.chain.acquire(Layouts::Any));
    EXPECT_EQ(buffer.tiled, frame >= 2);
    EXPECT_EQ(buffer.age, frame >= 2 ? 2 : 0);
    if (!buffer.tiled) must(substitute_tiled(rig.chain, buffer.index));
    must(rig.chain.present({.buffer = buffer.index}));
    rig.drain();
    EXPECT_EQ(drm.counts().shown_modifier, FakeDrm::kTiled);
  }
  EXPECT_EQ(rig.display.screenshot().width, 0);
  rig.show(7);
  rig.drain();
  EXPECT_EQ(drm.color(0), 7);
  EXPECT_EQ(drm.counts().shown_modifier, 0);
  EXPECT_EQ(drm.counts().framebuffers, 1);
}

TEST(FakeKms, ARefusedTiledBufferChangesNothing) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  drm.set_faults({.no_bandwidth = true});
  const BackBuffer buffer = must(rig.chain.acquire(Layouts::Any));
  EXPECT_TRUE(fails_with(substitute_tiled(rig.chain, buffer.index, 5), "cannot show"));
  EXPECT_TRUE(fails_with(substitute_tiled(rig.chain, buffer.index), "refuses the modifier"));
  fill(buffer.pixels, {0, 0, 1, 1}, 3);
  must(rig.chain.present({.buffer = buffer.index}));
  rig.drain();
  EXPECT_EQ(drm.color(0), 3);
  EXPECT_EQ(drm.counts().framebuffers, 1);
}

TEST(FakeKms, ALateWriteToADiscardedBufferIsNeverShown) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  const BackBuffer lost = must(rig.chain.acquire());
  const MappedBuffer of_the_gpu = must(MappedBuffer::map(lost.fd, lost.shape));
  rig.chain.discard(lost.index);
  for (int frame = 1; frame <= 3; ++frame) {
    rig.show(frame);
    rig.drain();
    fill(of_the_gpu.pixels(), {0, 0, 1, 1}, 99);
    EXPECT_EQ(drm.color(0), frame);
  }
}

TEST(FakeKms, P30_AFlipThatNeverCompletesIsSentOnceMoreAndThenAnError) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  drm.set_faults({.stuck_flips = 2});
  rig.show(1);
  EXPECT_TRUE(fails_with(rig.chain.wait_until_waiting(0), "completes no flips"));
  EXPECT_EQ(drm.counts().commits_allowing_modeset, 2);
}

TEST(FakeKms, P12_LostMasterIsRegained) {
  FakeDrm drm;
  Rig rig(drm.output_settings());
  drm.set_faults({.other_master = true});
  rig.show(1);
  EXPECT_TRUE(rig.drain().at(0).dropped);
  rig.chain.statistics();
  drm.set_faults({});
  rig.await(EventKind::Changed);
  EXPECT_EQ(rig.chain.statistics().quality, Statistics::Quality::Disjoint);
  rig.show(2);
  rig.drain();
  EXPECT_EQ(drm.color(0), 2);
}

TEST(FakeKms, EachRefusalSaysWhatToDo) {
  FakeDrm drm;
  const auto open_with = [&](std::vector<DisplaySettings> displays) {
    OutputSettings settings = drm.output_settings();
    settings.kind = OutputKind::Auto;
    settings.displays = std::move(displays);
    return open_output(settings);
  };
  EXPECT_EQ(must(open_with({{.mode = "40x30"}}))->display(0).mode().rate, Rate{100});
  EXPECT_EQ(must(open_with({{.mode = "72x30@90 custom"}}))->display(0).mode().width, 72);
  EXPECT_TRUE(fails_with(open_with({{.mode = "40x30@60"}}), "it lists: 64x48@200, 40x30@100"));
  EXPECT_TRUE(fails_with(open_with({{.connector = "HDMI-1"}}), "the nearest is 'HDMI-A-1'"));
  EXPECT_TRUE(fails_with(open_with({{.connector = "HDMI-A-2"}}), "plug one in"));
  EXPECT_TRUE(fails_with(open_with({{.connector = "HDMI-A-1"}, {.connector = "HDMI-A-1"}}),
                         "two displays"));
  drm.set_faults({.no_rgb565 = true});
  EXPECT_TRUE(fails_with(open_with({{.layout = PixelLayout::Rgb565}}), "RGB565; try XRGB8888"));
  drm.set_faults({.other_master = true});
  EXPECT_TRUE(fails_with(open_with({{}}), "stop the desktop"));
  EXPECT_TRUE(fails_with(open_output({.kind = OutputKind::Kms, .device = "/dev/null"}),
                         "not a display device"));
}

TEST(Backlight, KeepsItsFloorAndIsFullWithNoData) {
  const test::ScratchFolder device;
  device.write("max_brightness", "255\n");
  const std::string brightness = device.write("brightness", "");
  Backlight backlight = must(Backlight::open(device.path(), 0.1));
  const auto step_for = [&](std::optional<double> level) {
    must(backlight.set(level));
    return std::stoi(must(read_file(brightness, 64)));
  };
  EXPECT_EQ(step_for(0.5), 128);
  EXPECT_EQ(step_for(-3), 26);
  EXPECT_EQ(step_for(std::nullopt), 255);
  EXPECT_EQ(step_for(0), 26);
  EXPECT_EQ(step_for(NAN), 255);
  EXPECT_TRUE(fails_with(Backlight::open(device.path("none"), 0.1), "max_brightness"));
}

}  // namespace
}  // namespace steadylight::present
