#include <gmock/gmock.h>

#include "cli/man_page.h"
#include "support/program.h"

namespace steadylight::cli {
namespace {

using testing::HasSubstr;

std::string offers(const std::string& line) {
  return test::run_program({"complete", line}).out;
}

std::string wrong_call(std::vector<std::string> arguments) {
  const test::Outcome outcome = test::run_program(std::move(arguments));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  return outcome.err;
}

TEST(CommandLine, PrintsItsVersion) {
  EXPECT_THAT(test::run_program({"--version"}).out,
              testing::MatchesRegex("steadylight [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(CommandLine, NamesTheNearestToAMistypedWord) {
  EXPECT_THAT(wrong_call({"chek", "app.toml"}), HasSubstr("'chek'; the nearest is 'check'"));
  EXPECT_THAT(wrong_call({"signal", "lst"}), HasSubstr("'lst'; the nearest is 'list'"));
  EXPECT_THAT(wrong_call({"run", "--outptu=kms"}), HasSubstr("the nearest is '--output'"));
  EXPECT_THAT(wrong_call({"can", "decode"}), HasSubstr("`steadylight can decode --help`"));
  EXPECT_THAT(wrong_call({}), HasSubstr("name a command"));
}

TEST(CommandLine, FailsIfItsResultCannotBeWritten) {
  const test::Outcome outcome =
      test::Process({"sh", "-c", "\"$0\" complete 'x ' >/dev/full", test::program_path()}).wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("standard output: No space"));
}

TEST(Completion, OffersCommandsOptionsAndChoices) {
  EXPECT_EQ(offers("steadylight ins"), "inspect\n");
  EXPECT_EQ(offers("/opt/bin/steadylight  signal "), "set\nlist\n");
  EXPECT_EQ(offers("steadylight run app.toml --rend"), "--renderer\n");
  EXPECT_EQ(offers("steadylight run --fast --renderer "), "auto\ncpu\ngles\n");
  EXPECT_EQ(offers("steadylight run --output=k"), "kms\n");
  EXPECT_EQ(offers("steadylight signal --socket set l"), "list\n");
}

TEST(Completion, LeavesFilesToTheShell) {
  EXPECT_EQ(offers("steadylight run "), "");
  EXPECT_EQ(offers("steadylight run --screenshot "), "");
}

TEST(ManPage, HasNestedCommandsAndKeepsHelpAsText) {
  std::string value;
  const Command inner{
      "inner",
      ".so \\fB",
      {{"FILE", &value, "A file", true}, {"-k,--kind", &value, "", false, {"a", "b"}}},
      [] { return Result<>(); }};
  const std::string page =
      man_page({.name = "top", .subcommands = {{.name = "outer", .subcommands = {inner}}}});
  EXPECT_THAT(page, HasSubstr(".SS \\&top outer inner [OPTIONS] FILE\n\\&.so \\efB.\n"));
  EXPECT_THAT(page, HasSubstr("\\-k, \\-\\-kind\\fI\\& a|b"));
}

}  // namespace
}  // namespace steadylight::cli
