// What a swap chain promises on every output. A loaded machine may make any frame late, so these
// tests assert order, bounds and consistency. swap_chain_test.cpp has the exact refreshes.
#include <poll.h>

#include <cstdlib>
#include <set>

#include "base/unix_socket.h"
#include "fake_drm.h"
#include "rig.h"
#include "steadylight/present/pacer.h"

namespace steadylight::present {
namespace {

using namespace std::chrono_literals;
using Quality = Statistics::Quality;

class Contract : public testing::TestWithParam<std::string> {
 protected:
  OutputSettings settings() {
    OutputSettings output = small_virtual_output();
    output.virtual_clock = GetParam() == "VirtualClock";
    if (GetParam() == "Window") {
      setenv("SDL_VIDEODRIVER", "dummy", 1);
      output.kind = OutputKind::Window;
    } else if (GetParam() == "Kernel") {
      output = {.kind = OutputKind::Kms, .displays = {{.width = 128, .height = 96}}};
    } else if (GetParam().starts_with("FakeKms")) {
      if (!drm_) drm_.emplace();
      drm_->set_faults({.no_vblank = GetParam() == "FakeKmsWithoutVblank"});
      output = drm_->output_settings();
    }
    return output;
  }

  bool measures() const {
    return GetParam() == "Kernel" ? guest_gpu() == "vkms"
                                  : GetParam() != "Window" && GetParam() != "FakeKmsWithoutVblank";
  }

  void TearDown() override { unsetenv("SDL_VIDEODRIVER"); }

  std::optional<FakeDrm> drm_;
};

TEST_P(Contract, P1_FlipCopiesNothingAndCopyCopiesTheFrame) {
  for (const SwapModel model : {SwapModel::Flip, SwapModel::Copy}) {
    Rig rig(settings(), {.model = model});
    rig.show(0x123456);
    rig.drain();
    EXPECT_EQ(rig.color(), 0x123456);
    const Mode& mode = rig.display.mode();
    EXPECT_EQ(rig.chain.bytes_copied(),
              model == SwapModel::Flip ? 0 : mode.width * mode.height * 4);
  }
}

TEST_P(Contract, P2_ASecondChainIsRefusedUntilTheFirstIsGone) {
  const auto output = must(open_output(settings()));
  {
    SwapChain first = must(SwapChain::create(output->display(0)));
    EXPECT_TRUE(fails_with(SwapChain::create(output->display(0)), "has a swap chain already"));
    must(first.present({.buffer = must(first.acquire()).index}));
  }
  SwapChain second = must(SwapChain::create(output->display(0)));
  must(second.present({.buffer = must(second.acquire()).index}));
  must(second.wait_until_waiting(0));
  EXPECT_EQ(second.next_report()->id, 1);
  EXPECT_FALSE(second.next_report());
}

TEST_P(Contract, P3_P8_P9_TheQueueHoldsOneMoreThanTheBackBuffers) {
  Rig rig(settings(), {.back_buffers = 3});
  const TestFence gate;
  EXPECT_EQ(rig.show(1, {.fence = gate.fd()}), 1);
  for (int id = 2; id <= 4; ++id) EXPECT_EQ(rig.show(id), id);
  const BackBuffer held = must(rig.chain.acquire());
  EXPECT_EQ(must(rig.chain.present({.buffer = held.index, .do_not_wait = true})), std::nullopt);
  EXPECT_EQ(rig.chain.last_present_count(), 4);

  gate.signal();
  EXPECT_EQ(must(rig.chain.present({.buffer = held.index})), 5);
  EXPECT_EQ(rig.chain.next_report()->id, 1) << "the present blocked until there was room";
}

TEST_P(Contract, P4_P29_NoBufferIsHandedOutWhileItWaitsOrShows) {
  Rig rig(settings());
  std::vector<int> buffer_of(1, -1);
  PresentId shown = 0;
  for (int frame = 1; frame <= 12; ++frame) {
    const BackBuffer buffer = must(rig.chain.acquire());
    while (const auto report = rig.chain.next_report()) shown = report->id;
    for (PresentId id = shown; id < frame; ++id) EXPECT_NE(buffer.index, buffer_of[id]);
    buffer_of.push_back(buffer.index);
    must(rig.chain.present({.buffer = buffer.index}));
  }
}

TEST_P(Contract, P5_PresentsAppearInOrderAndNeverBeforeTheirInterval) {
  Rig rig(settings());
  const std::vector<int> intervals = {1, 1, 3, 2, 1, 4, 1};
  for (const int interval : intervals) rig.show(interval, {.interval = interval});
  const auto reports = rig.drain();
  ASSERT_EQ(reports.size(), intervals.size());
  for (std::size_t i = 1; i < reports.size(); ++i) {
    EXPECT_EQ(reports[i].id, i + 1);
    EXPECT_GE(reports[i].refresh - reports[i - 1].refresh, intervals[i]);
  }
  const std::int64_t target = rig.display.next_refresh() + 5;
  rig.show(9, {.not_before = target});
  EXPECT_GE(rig.drain().at(0).refresh, target);
}

TEST_P(Contract, P6_ForceImmediateReplacesTheNewestWaitingPresent) {
  Rig rig(settings());
  rig.show(1);
  rig.show(2);
  rig.show(3, {.force_immediate = true});
  rig.show(4, {.interval = 0});
  std::set<PresentId> dropped;
  for (const PresentReport& report : rig.drain()) {
    if (report.dropped) dropped.insert(report.id);
  }
  EXPECT_EQ(dropped, (std::set<PresentId>{2, 3}));
  EXPECT_EQ(rig.color(), 4);
}

TEST_P(Contract, P7_DoNotFlipHoldsThePictureForAnInterval) {
  Rig rig(settings());
  rig.show(7);
  EXPECT_EQ(must(rig.chain.present({.interval = 2})), 2);
  const auto reports = rig.drain();
  ASSERT_EQ(reports.size(), 2);
  EXPECT_GE(reports[1].refresh - reports[0].refresh, 2);
  EXPECT_EQ(rig.color(), 7);
  EXPECT_EQ(must(rig.chain.acquire()).age, 0) << "nothing rotated";
}

TEST_P(Contract, P10_P11_P13_StatisticsMatchTheReports) {
  Rig rig(settings());
  EXPECT_EQ(rig.chain.statistics().quality, Quality::Disjoint);
  EXPECT_EQ(rig.chain.statistics().present_count, 0);
  for (int frame = 0; frame < 8; ++frame) rig.show(frame);
  const auto reports = rig.drain();
  const Statistics statistics = rig.chain.statistics();
  EXPECT_EQ(statistics.quality, measures() ? Quality::Measured : Quality::Estimated);
  EXPECT_EQ(statistics.present_count, 8);
  EXPECT_EQ(statistics.present_refresh, reports.back().refresh);
  EXPECT_GE(statistics.sync.refresh, statistics.present_refresh);
  for (const PresentReport& report : reports) {
    EXPECT_EQ(report.estimated, !measures());
    EXPECT_LT(std::chrono::abs(statistics.sync.time_of(report.refresh) - report.time), 100us);
  }
}

TEST_P(Contract, P12_OffAndOnIsDisjointOnceAndDropsWhatComesBetween) {
  Rig rig(settings());
  rig.show(1);
  rig.drain();
  rig.events();
  rig.chain.statistics();
  rig.display.set_on(false);
  rig.show(2);
  EXPECT_TRUE(rig.drain().at(0).dropped);
  rig.display.set_on(true);
  EXPECT_EQ(rig.events(), (std::vector{OutputEvent::Kind::Hidden, OutputEvent::Kind::Changed}));
  EXPECT_EQ(rig.chain.statistics().quality, Quality::Disjoint);
  EXPECT_NE(rig.chain.statistics().quality, Quality::Disjoint);
  rig.show(3);
  EXPECT_FALSE(rig.drain().at(0).dropped);
  EXPECT_EQ(rig.color(), 3);
}

TEST_P(Contract, P27_P28_AHeldFenceKeepsTheOldPictureAndLeaksNothing) {
  Rig rig(settings());
  rig.show(1);
  rig.show(1);
  rig.drain();
  const TestFence fence;
  const int descriptors = open_descriptor_count();
  rig.show(2, {.fence = fence.fd()});
  rig.run_for(60ms);
  EXPECT_EQ(rig.chain.waiting(), 1);
  EXPECT_EQ(rig.color(), 1);
  fence.signal();
  rig.drain();
  EXPECT_EQ(rig.color(), 2);
  if (drm_) drm_->counts();  // Waits until its thread has closed its own copies.
  EXPECT_EQ(open_descriptor_count(), descriptors);
}

TEST_P(Contract, P18_P31_ThePacerKeepsOrderAndIsNeverEarlyThroughAStall) {
  Rig rig(settings());
  Pacer pacer(rig.chain.queue_length());
  for (int frame = 0; frame < 24; ++frame) {
    must(rig.chain.wait_until_waiting(rig.chain.queue_length() - 1));
    if (frame == 8) rig.run_for(rig.display.mode().rate.span(7));
    pacer.observe(rig.chain.statistics());
    const PacedFrame plan = pacer.plan();
    pacer.presented(
        rig.show(frame, {.interval = plan.interval, .force_immediate = plan.force_immediate}), {});
  }
  PresentId newest = 0;
  for (const PresentReport& report : rig.drain()) {
    if (!report.dropped) {
      EXPECT_GT(report.id, std::exchange(newest, report.id));
    }
  }
  EXPECT_GE(pacer.counts().recoveries + pacer.counts().restarts, 1);
  EXPECT_EQ(pacer.counts().early, 0);
  EXPECT_EQ(rig.color(), 23);
}

TEST_P(Contract, P34_NothingWakesWhileNothingWaits) {
  Rig rig(settings());
  rig.show(1);
  rig.drain();
  rig.run_for(30ms);
  EXPECT_FALSE(must(wait_for(rig.output->fd(), POLLIN, monotonic_now() + 60ms)));
}

INSTANTIATE_TEST_SUITE_P(
    Every, Contract,
    testing::ValuesIn(guest_gpu().empty()
                          ? std::vector<std::string>{"VirtualClock", "VirtualRealTime", "Window",
                                                     "FakeKms", "FakeKmsWithoutVblank"}
                          : std::vector<std::string>{"Kernel"}),
    [](const auto& test) { return test.param; });

}  // namespace
}  // namespace steadylight::present
