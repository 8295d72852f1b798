#include "steadylight/present/pacer.h"

#include <map>
#include <random>

#include "rig.h"
#include "steadylight/present/live_pacer.h"

namespace steadylight::present {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<std::int64_t>;

constexpr std::int64_t kDropped = -1;

/// An application that keeps the queue full, and reads each report before its next present.
struct Player {
  struct Frame {
    PacedFrame plan;
    std::int64_t shown = kDropped;
  };

  Player(int queue_length, std::optional<Rate> content = {})
      : rig(small_virtual_output(), {.back_buffers = queue_length - 1}),
        pacer(queue_length, content) {}

  void wait_for_room() {
    must(rig.chain.wait_until_waiting(rig.chain.queue_length() - 1));
    pacer.observe(rig.chain.statistics());
  }

  void play(int count, Duration cost = {}) {
    for (int i = 0; i < count; ++i) {
      wait_for_room();
      const PacedFrame plan = pacer.plan();
      Present request{.interval = plan.interval, .force_immediate = plan.force_immediate};
      if (plan.draw) {
        request.buffer = must(rig.chain.acquire()).index;
        rig.run_for(cost);
      }
      pacer.presented(must(rig.chain.present(request)).value(), plan.draw ? cost : Duration());
      frames.push_back({plan});
      read_reports();
    }
  }

  void read_reports() {
    while (const auto report = rig.chain.next_report()) {
      if (!report->dropped) frames[report->id - 1].shown = report->refresh;
    }
  }

  /// One value for each frame from `first` on, once all have ended.
  Numbers column(std::size_t first, std::int64_t (*value)(const Frame&)) {
    must(rig.chain.wait_until_waiting(0));
    read_reports();
    Numbers values;
    for (std::size_t i = first; i < frames.size(); ++i) values.push_back(value(frames[i]));
    return values;
  }

  Numbers shown(std::size_t first = 0) {
    return column(first, [](const Frame& frame) { return frame.shown; });
  }

  Rig rig;
  Pacer pacer;
  std::vector<Frame> frames;
};

Statistics report_of(PresentId id, std::int64_t refresh) {
  return {Statistics::Quality::Measured, id, refresh, {refresh, Instant(Rate().span(refresh))}};
}

/// A pacer with `count` presents waiting, of which the first appeared at refresh 10.
Pacer anchored_pacer(int count) {
  Pacer pacer(3);
  for (int id = 1; id <= count; ++id) pacer.presented(id, {});
  pacer.observe(report_of(1, 10));
  return pacer;
}

// In both examples one earlier present, at refresh 0, anchors the timeline.
TEST(Pacer, P18_P20_TheSkippingExample) {
  Player player(5);
  player.play(6);
  player.rig.controls().stall(3);
  player.wait_for_room();
  EXPECT_EQ(player.pacer.hold_off(), 8);
  player.play(4);
  EXPECT_EQ(player.shown(1), (Numbers{4, 5, 6, 7, kDropped, kDropped, kDropped, 8, 9}));
  EXPECT_EQ(player.column(5, [](const auto& frame) { return *frame.plan.target; }),
            (Numbers{5, 6, 7, 8, 9}));
  const auto immediate = [](const auto& frame) -> std::int64_t {
    return frame.plan.force_immediate;
  };
  EXPECT_EQ(player.column(1, immediate), (Numbers{0, 0, 0, 0, 0, 1, 1, 1, 0}));
  const auto drawn = [](const auto& frame) -> std::int64_t { return frame.plan.draw; };
  EXPECT_EQ(player.column(6, drawn), (Numbers{0, 0, 1, 1}));
  EXPECT_EQ(player.pacer.counts().recoveries, 1);
}

TEST(Pacer, P19_TheLoweringExample) {
  Player player(3, Rate{24});
  player.rig.run_for(1ms);
  player.play(4);
  player.rig.run_for(Rate().span(2) + 1ms);
  player.rig.controls().stall(2);
  player.play(3);
  EXPECT_EQ(player.shown(), (Numbers{1, 6, 8, 11, 12, 14, 16}));
  const auto interval = [](const auto& frame) -> std::int64_t { return frame.plan.interval; };
  EXPECT_EQ(player.column(0, interval), (Numbers{1, 3, 2, 3, 1, 2, 2}));
  EXPECT_EQ(player.column(3, [](const auto& frame) { return *frame.plan.target; }),
            (Numbers{9, 11, 14, 16}));
}

void expect_one_recovery(int rate, int queue_length, int stall, int start) {
  SCOPED_TRACE(
      fmt::format("{} frames/s, Q {}, stall {} after {}", rate, queue_length, stall, start));
  Player player(queue_length, Rate{rate});
  player.play(start);
  // The stall starts at a refresh at which a frame is due.
  const std::int64_t due = ((start - queue_length) * 60 + rate - 1) / rate;
  while (player.rig.display.next_refresh() < due) player.rig.run_for(Rate().span(1));
  player.rig.controls().stall(stall);
  const int bound = start + stall + queue_length;
  player.play(bound + 8 - start);

  const Numbers shown = player.shown();
  std::int64_t previous = -1;
  for (int k = 0; k < static_cast<int>(shown.size()); ++k) {
    const std::int64_t target = (k * 60 + rate - 1) / rate;
    ASSERT_EQ(player.frames[k].plan.animation_time, Rate().span(target));
    if (k >= bound) {
      ASSERT_EQ(shown[k], target);
    }
    if (shown[k] == kDropped) continue;
    ASSERT_GE(shown[k], target);
    ASSERT_GT(shown[k], std::exchange(previous, shown[k]));
  }
  EXPECT_EQ(player.pacer.counts().recoveries, 1);
  EXPECT_EQ(player.pacer.counts().restarts, 0);
}

TEST(Pacer, P17_P20_P24_AnyStallCausesOneRecoveryWithinItsBound) {
  std::mt19937 random(7);
  for (const int rate : {24, 25, 30, 50, 60}) {
    for (int queue_length = 3; queue_length <= 5; ++queue_length) {
      for (int stall = 1; stall <= 60 && !HasFailure(); ++stall) {
        expect_one_recovery(rate, queue_length, stall, 6 + static_cast<int>(random() % 20));
      }
    }
  }
}

TEST(Pacer, P21_PastASecondItRestartsAndTheAnimationJumps) {
  Player player(3);
  player.play(10);
  player.rig.controls().stall(61);
  player.play(20);
  const Numbers shown = player.shown();
  EXPECT_EQ(std::count(shown.begin(), shown.end(), kDropped), 0);
  EXPECT_EQ(player.pacer.counts().restarts, 1);
  EXPECT_EQ(player.pacer.counts().recoveries, 0);
  EXPECT_EQ(player.frames[10].plan.action, PacingAction::Restart);
  EXPECT_FALSE(player.frames[10].plan.target);
  for (std::size_t k = 10; k < shown.size(); ++k) {
    EXPECT_EQ(player.frames[k].plan.animation_time, Rate().span(shown[k]));
  }
}

TEST(Pacer, P21_TheLimitIsCheckedDuringAHoldOff) {
  Pacer pacer = anchored_pacer(3);
  pacer.observe(report_of(2, 13));
  EXPECT_EQ(pacer.hold_off(), 5);
  pacer.observe(report_of(3, 12 + 61));
  EXPECT_EQ(pacer.counts().restarts, 1);
  EXPECT_EQ(pacer.hold_off(), 0);
  EXPECT_FALSE(pacer.plan().force_immediate);
}

TEST(Pacer, P12_P13_DisjointRestartsWithNoGlitchAndAFailedReadChangesNothing) {
  Pacer pacer = anchored_pacer(3);
  pacer.observe({.present_count = 2, .present_refresh = 500});
  EXPECT_EQ(pacer.plan().target, 13);
  pacer.observe({.quality = Statistics::Quality::Disjoint});
  EXPECT_FALSE(pacer.plan().target);
  EXPECT_EQ(pacer.counts().recoveries + pacer.counts().restarts, 0);
}

TEST(Pacer, P14_P15_P17_AReportCountsOnceAndRemovesOlderEntries) {
  Pacer pacer = anchored_pacer(4);
  pacer.observe(report_of(3, 11));
  pacer.observe(report_of(3, 11));
  pacer.observe(report_of(2, 40));
  pacer.observe(report_of(77, 40));
  EXPECT_EQ(pacer.counts().early, 1);
  EXPECT_EQ(pacer.counts().recoveries, 0);
}

TEST(Pacer, P15_TheTargetQueueIsBounded) {
  Pacer pacer = anchored_pacer(3);
  for (int id = 4; id < 2000; ++id) pacer.presented(id, {});
  pacer.observe(report_of(2, 20));
  EXPECT_EQ(pacer.counts().recoveries, 0) << "its entry is long gone";
}

TEST(Pacer, P16_TheFirstReportAnchorsAndIsNoGlitch) {
  Pacer pacer(3);
  for (int id = 1; id <= 3; ++id) pacer.presented(id, {});
  EXPECT_FALSE(pacer.plan().target);
  pacer.observe(report_of(1, 1000));
  EXPECT_EQ(pacer.plan().target, 1003);
  EXPECT_EQ(pacer.counts().recoveries + pacer.counts().restarts, 0);
}

TEST(Pacer, P23_AnEarlyFrameIsCountedAndStartsNothing) {
  Pacer pacer = anchored_pacer(3);
  pacer.observe(report_of(3, 11));
  EXPECT_EQ(pacer.counts().early, 1);
  EXPECT_EQ(pacer.plan().action, PacingAction::None);
}

TEST(Pacer, P22_OverloadLowersTheRateInStepsAndCalmRaisesIt) {
  Player player(3);
  player.play(10);
  player.play(200, 25ms);
  EXPECT_EQ(player.pacer.extra_repeats(), 1);
  player.play(200, 70ms);
  EXPECT_EQ(player.pacer.extra_repeats(), 2) << "the cap";
  player.play(90, 1ms);
  EXPECT_EQ(player.pacer.extra_repeats(), 2) << "5 s have not passed";
  player.play(80, 1ms);
  EXPECT_EQ(player.pacer.extra_repeats(), 1);
  player.play(170, 1ms);
  EXPECT_EQ(player.pacer.extra_repeats(), 0);
  const std::int64_t last = player.shown().back();
  EXPECT_EQ(player.frames.back().plan.animation_time, Rate().span(last));
}

TEST(Pacer, P25_CadencesAreExact) {
  const std::map<int, Numbers> cadences = {
      {24, {3, 2}}, {25, {3, 2, 3, 2, 2}}, {30, {2}}, {50, {2, 1, 1, 1, 1}}};
  for (const auto& [rate, cadence] : cadences) {
    Player player(3, Rate{rate});
    player.play(51);
    const Numbers shown = player.shown();
    for (int k = 0; k < 50; ++k) {
      ASSERT_EQ(shown[k + 1] - shown[k], cadence[k % cadence.size()]) << rate;
      ASSERT_EQ(player.frames[k].plan.content_frame, k);
    }
  }
  Player film(3, Rate{24000, 1001});
  film.play(801);
  EXPECT_EQ(film.shown()[400], 1001);
  EXPECT_EQ(film.shown()[800], 2002);
}

TEST(Pacer, FollowsAnOutsideClockThatRunsFastOrSlow) {
  for (const double speed : {0.97, 1.03}) {
    Player player(3);
    for (int frame = 0; frame < 600; ++frame) {
      const Instant now = player.rig.output->now();
      player.pacer.follow(from_seconds(speed * to_seconds(now.time_since_epoch())), now);
      player.play(1);
    }
    const double outside = speed * static_cast<double>(player.shown().back()) / 60;
    EXPECT_NEAR(to_seconds(player.frames.back().plan.animation_time), outside, 1.5 / 60);
    EXPECT_EQ(player.pacer.counts().recoveries, 0);
  }
}

/// Gauges: each frame shows the value that it read, which is the time in microseconds.
struct LiveGauge {
  PresentReport frame(Duration cost) {
    plan = pacer.plan(rig.display.clock(), rig.output->now());
    rig.run_for(plan.start - rig.output->now());
    const auto value = static_cast<std::uint32_t>(rig.output->now().time_since_epoch() / 1us);
    rig.run_for(cost);
    rig.show(value, {.not_before = plan.target});
    const Instant presented = rig.output->now();
    const PresentReport report = rig.drain().at(0);
    pacer.finish(plan, presented, report, rig.display.mode().rate);
    return report;
  }

  Rig rig;
  LivePacer pacer{1ms, 2500us};
  LivePlan plan;
};

TEST(LivePacer, P33_InputsAreReadAsLateAsTheWorstRecentCostAllows) {
  LiveGauge gauge;
  gauge.frame(3ms);
  for (int i = 0; i < 20; ++i) {
    const PresentReport report = gauge.frame(i % 4 == 0 ? 3ms : 1ms);
    EXPECT_EQ(report.refresh, gauge.plan.target);
    EXPECT_EQ(report.time, gauge.plan.shown);
    EXPECT_EQ(gauge.rig.color(), (report.time - 4ms).time_since_epoch() / 1us);
  }
  for (int i = 0; i < 121; ++i) gauge.frame(1ms);
  EXPECT_EQ(gauge.plan.shown - gauge.plan.start, 2500us) << "the slow frames are forgotten";
}

TEST(LivePacer, P33_AfterAGlitchItAimsAtTheNextRefreshAndOwesNothing) {
  LiveGauge gauge;
  for (int i = 0; i < 5; ++i) gauge.frame(1ms);
  std::int64_t refresh = gauge.frame(40ms).refresh;
  EXPECT_GT(refresh, gauge.plan.target);
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(gauge.frame(1ms).refresh, ++refresh);
    EXPECT_EQ(gauge.plan.target, refresh);
  }
}

TEST(LivePacer, P34_IdleTimeIsNoGlitch) {
  LiveGauge gauge;
  for (int i = 0; i < 5; ++i) {
    gauge.rig.run_for(3s);
    const std::int64_t refresh = gauge.frame(1ms).refresh;
    EXPECT_EQ(refresh, gauge.plan.target);
  }
  EXPECT_EQ(gauge.pacer.extra_repeats(), 0);
}

TEST(LivePacer, P22_SlowFramesSettleAtAnEvenLowerRateAndRecover) {
  LiveGauge gauge;
  for (int i = 0; i < 130; ++i) gauge.frame(1ms);
  std::int64_t refresh = 0;
  for (int i = 0; i < 5; ++i) refresh = gauge.frame(20ms).refresh;
  EXPECT_EQ(gauge.pacer.extra_repeats(), 1);
  for (int i = 0; i < 10; ++i) EXPECT_EQ(gauge.frame(20ms).refresh, refresh += 2);
  for (int i = 0; i < 160; ++i) gauge.frame(1ms);
  EXPECT_EQ(gauge.pacer.extra_repeats(), 0);
}

}  // namespace
}  // namespace steadylight::present
