#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "app/record/fault_recorder.h"
#include "app/record/record_json.h"
#include "base/file.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::app {
namespace {

using test::must;
using testing::HasSubstr;

Instant second(int count) {
  return Instant(std::chrono::seconds(count));
}

Journal journal_of_size(std::size_t bytes) {
  Journal journal = must(Journal::create());
  journal.set_size(bytes);
  return journal;
}

TEST(Journal, ACopyBeginsAtTheBestStartThatIsLeft) {
  const Journal journal = journal_of_size(16);
  EXPECT_EQ(journal.copy(journal.end(), second(0)), "");
  journal.append_start("A...", second(1), true);
  journal.append_start("B...", second(2), true);
  journal.append_start("c...", second(3), false);
  EXPECT_EQ(journal.copy(journal.end(), second(0)), "A...B...c...");
  EXPECT_EQ(journal.copy(journal.end(), second(9)), "B...c...");
  EXPECT_EQ(journal.copy(4, second(9)), "A...");
  journal.append("123456");
  EXPECT_EQ(journal.copy(journal.end(), second(0)), "B...c...123456");
  journal.append("too long for it");
  journal.append("789");
  EXPECT_EQ(journal.copy(journal.end(), second(0)), "c...123456789");
}

TEST(Journal, CopiesAreWholeWhileAWriterRunsAndAfterItIsKilled) {
  const Journal journal = journal_of_size(20'000);
  constexpr std::size_t kEntry = 1500;
  const auto check_a_copy = [&] {
    const std::string copy = journal.copy(journal.end(), second(0));
    EXPECT_EQ(copy.size() % kEntry, 0);
    for (std::size_t at = 0; at < copy.size(); at += kEntry)
      EXPECT_EQ(copy.substr(at, kEntry),
                std::string(kEntry, static_cast<char>(copy[0] + at / kEntry)));
    return copy.size();
  };
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const std::uint64_t lap_end = journal.end() + journal.size();
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
      while (true) {
        journal.append_start(std::string(kEntry, static_cast<char>(journal.end() / kEntry)),
                             second(1), true);
      }
    }
    while (journal.end() < lap_end) std::this_thread::sleep_for(std::chrono::microseconds(100));
    for (auto copies = random() % 5; copies > 0; --copies) check_a_copy();
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    EXPECT_GT(check_a_copy(), journal.size() / 2);
  }
}

TEST(RecordFile, DamageAndOtherFormatsAreNamed) {
  const std::string bytes = write_fault_record(
      {.cause = "it \x1b fell", .time = second(2), .files = {{"a", 0xab}}, .flips = {second(1)}},
      "");
  EXPECT_EQ(record_json_lines(must(read_fault_record(bytes))),
            R"({"fault": "it \u001b fell", "role": "", "unix_time": 0, "version": "", )"
            R"("display": 1, "files": [{"name": "a", "hash": "00000000000000ab"}], )"
            "\"flips\": [-1.000000]}\n");
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_FALSE(read_fault_record(bytes.substr(0, at)));
    std::string changed = bytes;
    changed[at] ^= 2;
    EXPECT_FALSE(read_fault_record(changed));
  }
  const auto error = [](const std::string& text) {
    return read_fault_record(text).error().message;
  };
  EXPECT_EQ(error("[design]"), "not a fault record");
  EXPECT_THAT(error(bytes + "x"), HasSubstr("damaged"));
  EXPECT_THAT(error("steadylight fault record\n7"), HasSubstr("of format 7"));
  EXPECT_THAT(error(seal_fault_record("\x0a\x7f")), HasSubstr("malformed"));
}

TEST(RecordFolder, KeepsTheNewestAndLeavesOtherFiles) {
  const test::ScratchFolder folder;
  const std::string notes = folder.write("1.txt", "mine");
  std::string last;
  for (int index = 1; index <= 20; ++index)
    last = must(store_fault_record(folder.path(""), std::to_string(index)));
  EXPECT_TRUE(last.ends_with("/000020.fault"));
  EXPECT_EQ(must(read_file(folder.path("000005.fault"), 9)), "5");
  EXPECT_FALSE(std::filesystem::exists(folder.path("000004.fault")));
  EXPECT_TRUE(std::filesystem::exists(notes));
}

TEST(RecordFolder, ACrashLoopIsRecordedOnlyNowAndThen) {
  const test::ScratchFolder folder;
  const auto table = must(
      signals::SignalTable::create(must(signals::SignalPlan::load({})), signals::Timing::Virtual));
  {
    FaultRecorder recorder(folder.path(""));
    const auto evidence = must(recorder.follow({}, table));
    for (int time = 0; time < 50; ++time) recorder.note_fault({"renderer", "again", second(time)});
    EXPECT_TRUE(test::eventually(
        [&] { return std::filesystem::exists(folder.path("faults/000004.fault")); }));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("faults/000005.fault")));
}

TEST(AppFiles, HashesAreOfWhatWasLoaded) {
  const test::ScratchFolder folder;
  AppSpec app{.path = folder.write("app.toml", "old")};
  app.design.paths.design = folder.write("design.json", "old");
  std::filesystem::last_write_time(
      app.path, std::filesystem::file_time_type::clock::now() - std::chrono::hours(1));
  const AppFiles running(app);
  const std::vector<FileHash> loaded = running.hashes();
  std::filesystem::rename(folder.write("update", "new"), app.design.paths.design);
  folder.write("app.toml", "new");
  EXPECT_EQ(running.hashes()[0].hash, std::nullopt);
  EXPECT_EQ(running.hashes()[1].hash, loaded[1].hash);
  EXPECT_THAT(AppFiles(app).check_against(running.hashes()).error().message,
              HasSubstr("design.json differs from the design.json that was running"));
}

}  // namespace
}  // namespace steadylight::app
