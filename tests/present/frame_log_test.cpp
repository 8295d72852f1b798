#include "steadylight/present/frame_log.h"

#include <gmock/gmock.h>

#include "base/file.h"
#include "present/log/columns.h"
#include "rig.h"
#include "steadylight/present/overlay.h"
#include "support/program.h"

namespace steadylight::present {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

/// Four presents at 50 Hz: on time, replaced, one refresh late, and on time.
std::string write_small_log(const test::ScratchFolder& folder, const std::string& application) {
  FrameLog log = must(FrameLog::create(
      {folder.path("log.csv"), application, OutputKind::Kms, Instant(1000ms), {"Draw"}}));
  const std::array<int, 4> starts = {1010, 1022, 1030, 1070};
  const std::array<int, 4> targets = {1, 2, 2, 4};
  const std::array<int, 4> refreshes = {1, 1, 3, 4};
  for (int i = 0; i < 4; ++i) {
    const Instant start(starts[i] * 1ms);
    log.add({0, i + 1, start + 2ms, start + 2500us}, {.buffer = 0, .force_immediate = i == 2},
            {.process_id = 42,
             .started = start,
             .drawn = start + 2ms,
             .animation_time = targets[i] * 20ms,
             .target = targets[i],
             .action = i == 2 ? PacingAction::Skip : PacingAction::None,
             .earliest_input = start - 3ms,
             .mean_input = start - 1ms,
             .damaged_pixels = 100 * (i + 1),
             .stages = {1500us}});
  }
  for (const int i : {1, 0, 2, 3}) {
    must(log.complete(0,
                      {i + 1, i == 1, false, refreshes[i], Instant(1000ms + refreshes[i] * 20ms)}));
  }
  must(log.finish());
  return folder.path("log.csv");
}

TEST(FrameLog, P35_HasARowForEachPresentWithPresentMonsColumns) {
  const test::ScratchFolder folder;
  EXPECT_EQ(
      must(read_file(write_small_log(folder, "app"), 9999)),
      std::string(kFrameLogColumns) + ",MsDraw\n" +
          "app,42,0x1,kms,1,0,0,Hardware: Legacy Flip,10.0000,2.0000,10.0000,NA,0.5000,0.0000,"
          "8.0000,NA,40.0000,10.0000,13.0000,20.0000,NA,1,1,1,0,none,11.0000,100,1.5000\n"
          "app,42,0x1,kms,1,0,0,Hardware: Legacy Flip,22.0000,2.0000,6.0000,12.0000,0.5000,"
          "0.0000,NA,NA,NA,NA,NA,40.0000,NA,2,2,NA,0,none,NA,200,1.5000\n"
          "app,42,0x1,kms,1,256,0,Hardware: Legacy Flip,30.0000,2.0000,38.0000,8.0000,0.5000,"
          "0.0000,28.0000,40.0000,20.0000,30.0000,33.0000,40.0000,-20.0000,3,2,3,0,skip,"
          "31.0000,300,1.5000\n"
          "app,42,0x1,kms,1,0,0,Hardware: Legacy Flip,70.0000,2.0000,NA,40.0000,0.5000,0.0000,"
          "8.0000,20.0000,NA,10.0000,13.0000,80.0000,20.0000,4,4,4,0,none,11.0000,400,1.5000\n");
}

TEST(FrameLog, AFileThatCannotBeWrittenIsAnErrorAtOnce) {
  EXPECT_TRUE(fails_with(FrameLog::create({"/dev/full"}), "/dev/full"));
}

TEST(Frames, SumsUpAndPlotsAndKeepsANameText) {
  const test::ScratchFolder folder;
  const std::string log = write_small_log(folder, "=<b>,\n");
  const test::Outcome outcome = test::run_program({"frames", log, "-o", folder.path("plot.svg")});
  EXPECT_THAT(outcome.out, HasSubstr("4 presents: 3 shown, 1 dropped"));
  EXPECT_THAT(outcome.out, HasSubstr("4 refreshes of 20.000 ms, 1 of them with no new frame"));
  EXPECT_THAT(outcome.out, HasSubstr("1 late frames, 1 missed refreshes (25.000%)"));
  EXPECT_THAT(outcome.out, HasSubstr("11.000    31.000    31.000"));
  EXPECT_THAT(outcome.out, HasSubstr("Draw"));
  EXPECT_THAT(must(read_file(log, 9999)), HasSubstr("\n'=<b>_"));
  const std::string plot = must(read_file(folder.path("plot.svg"), 1 << 20));
  EXPECT_THAT(plot, HasSubstr("Signal to flip"));
  EXPECT_THAT(plot, Not(HasSubstr("<b>")));
}

TEST(Frames, ReadsALogAsEditorsSaveItAndAsAPowerCutLeavesIt) {
  const test::ScratchFolder folder;
  const std::string log = write_small_log(folder, "app");
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : must(read_file(log, 9999))) {
    saved += letter == '\n' ? "\r\n\r\n" : letter == ',' ? " , " : std::string(1, letter);
  }
  EXPECT_EQ(test::run_program({"frames", folder.write("saved.csv", saved + "app,42,0")}).out,
            test::run_program({"frames", log}).out);
}

TEST(Frames, NamesThePlaceAndTheCauseOfABadLog) {
  const test::ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "no frames"},
      {"time;signal\n1;2\n", "bad.csv:1: this is not the header"},
      {"CPUStartTime,MsUntilDisplayed\n1,2\n1,x\n", "bad.csv:3: MsUntilDisplayed is 'x'"},
      {"CPUStartTime,MsUntilDisplayed\n1,2,3\n", "bad.csv:2: the row has 3 cells"}};
  for (const auto& [text, message] : cases) {
    const test::Outcome outcome = test::run_program({"frames", folder.write("bad.csv", text)});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Overlay, ShowsDamageAndLateFramesAndLeavesTheBuffersAgeTrue) {
  OutputSettings settings = small_virtual_output();
  settings.displays[0] = {.width = 300, .height = 120};
  Rig rig(settings);
  Overlay overlay;
  const std::array<PixelRect, 2> damage = {{{200, 60, 280, 110}, {270, 100, 400, 400}}};
  for (int frame = 0; frame < 4; ++frame) {
    const BackBuffer buffer = must(rig.chain.acquire());
    overlay.erase(buffer);
    if (buffer.age == 0) fill(buffer.pixels, {0, 0, 300, 120}, 7);
    for (int y = 0; y < 120; ++y) {
      const auto* row = reinterpret_cast<const std::uint32_t*>(buffer.pixels.row(y));
      ASSERT_EQ(std::count(row, row + 300, 7), 300);
    }
    overlay.note_frame(8ms, 16ms, frame == 3);
    overlay.paint(buffer, damage);
    must(rig.chain.present({.buffer = buffer.index}));
    rig.drain();
  }
  const Pixmap shown = rig.display.screenshot();
  EXPECT_EQ(shown.at(279, 90), 0xffff00ff);
  EXPECT_EQ(shown.at(239, 55), 0xffff4040);
  EXPECT_EQ(shown.at(237, 55), 0xff40d060);
  EXPECT_EQ(shown.at(260, 90), 0xff000007);
}

TEST(PacingExample, AKeyInjectsAGlitchThatRestartsTheSchedule) {
  const test::ScratchFolder folder;
  // Frames are under way once the log has rows. The stall is over when it shows a restart.
  const char* script = R"(
    await() { for _ in $(seq 300); do grep -qs "$1" "$2" && return; sleep 0.1; done; }
    { await none "$2"; echo r; await restart "$2"; echo q; } | "$1" --output virtual --frame-log "$2")";
  const test::Outcome outcome =
      test::Process({"sh", "-c", script, "sh", PACING_EXAMPLE, folder.path("log.csv")}).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("[1-9] restarts"));
}

}  // namespace
}  // namespace steadylight::present
