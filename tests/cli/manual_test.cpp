// Checks the manual against the product. tests/package compiles its C++ and follows the tutorial.
#include <gmock/gmock.h>

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "app/spec/app_spec.h"
#include "base/file.h"
#include "base/matching_paths.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "support/expectations.h"
#include "support/paths.h"

namespace steadylight::cli {
namespace {

using Texts = std::vector<std::string>;

Texts pages() {
  Texts paths = matching_paths(test::source_path("docs/*.md"));
  paths.insert(paths.end(), {test::source_path("README.md"), test::source_path("CHANGELOG.md")});
  return paths;
}

std::string text_of(const std::string& page) {
  return test::must(read_file(page, 1 << 20));
}

/// What stands after each `start`, up to the next of the letters `ends`.
Texts spans(const std::string& text, std::string_view start, std::string_view ends) {
  Texts found;
  for (std::size_t at = 0; (at = text.find(start, at)) != std::string::npos;) {
    at += start.size();
    found.push_back(text.substr(at, text.find_first_of(ends, at) - at));
  }
  return found;
}

Texts anchors_of(const std::string& page) {
  Texts anchors;
  for (const std::string& heading : spans(text_of(page), "# ", "\n")) {
    std::string& anchor = anchors.emplace_back();
    for (const unsigned char letter : heading) {
      if (letter == ' ' || letter == '-') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '_') anchor += std::tolower(letter);
    }
  }
  return anchors;
}

/// The example calls of the program: those that start a line, with or without a prompt.
Texts calls_in(const std::string& text) {
  Texts calls;
  for (const char* start : {"\nsteadylight ", "\n    steadylight ", "$ steadylight ",
                            "| steadylight ", "build/steadylight "}) {
    for (const std::string& line : spans(text, start, "\n&|;>")) {
      if (program().find(line.substr(0, line.find(' '))) != nullptr)
        calls.push_back(line.substr(0, line.find(" # ")));
    }
  }
  return calls;
}

/// It then does nothing, and needs no file to exist.
void disarm(Command& command) {
  for (Argument& argument : command.arguments) {
    if (!argument.is_option()) argument.check = nullptr;
  }
  if (command.run) command.run = [owner = command.run] { return Result<>(); };
  for (Command& subcommand : command.subcommands) disarm(subcommand);
}

void expect_described(const Command& command, const std::string& manual) {
  for (const Argument& argument : command.arguments) {
    const Texts names = argument.spellings();
    EXPECT_TRUE(!argument.is_option() || manual.find(names.front()) != std::string::npos ||
                manual.find(names.back()) != std::string::npos)
        << "no page describes " << command.name << " " << argument.names;
  }
  for (const Command& subcommand : command.subcommands) expect_described(subcommand, manual);
}

TEST(Manual, LinksLeadSomewhere) {
  for (const std::string& page : pages()) {
    for (const std::string& link : spans(text_of(page), "](", ")")) {
      if (link.starts_with("http")) continue;
      const std::size_t cut = link.find('#');
      const std::string target =
          cut == 0 ? page
                   : std::filesystem::path(page).replace_filename(link.substr(0, cut)).string();
      if (!std::filesystem::exists(target)) {
        ADD_FAILURE() << page << " links to " << link;
      } else if (cut != std::string::npos) {
        EXPECT_THAT(anchors_of(target), testing::Contains(link.substr(cut + 1))) << page;
      }
    }
  }
}

TEST(Manual, TomlExamplesHaveTheFormOfAnApp) {
  int examples = 0;
  for (const std::string& page : pages()) {
    for (std::string toml : spans(text_of(page), "```toml\n", "`")) {
      if (!toml.starts_with('[') && !toml.starts_with('#'))
        toml.insert(0, "[[bind]]\nnode = 'any'\n");
      if (toml.find("[design]") == std::string::npos) toml += "[design]\nfile = 'a'\nroot = 'b'\n";
      const auto app = app::parse_app(toml, page);
      EXPECT_TRUE(app) << app.error().message << "\n" << toml;
      ++examples;
    }
  }
  EXPECT_GT(examples, 20);
}

TEST(Manual, ExampleCallsAreAccepted) {
  int examples = 0;
  for (const std::string& page : pages()) {
    for (const std::string& call : calls_in(text_of(page))) {
      Texts words{"steadylight"};
      std::istringstream line(call);
      for (std::string word; line >> std::quoted(word, '\'');) words.push_back(word);
      std::vector<const char*> argv(words.size());
      std::ranges::transform(words, argv.begin(), &std::string::c_str);
      Command harmless = program();
      disarm(harmless);
      EXPECT_EQ(run_command_line(harmless, argv.size(), argv.data()), 0) << page << ": " << call;
      ++examples;
    }
  }
  EXPECT_GT(examples, 20);
}

TEST(Manual, DescribesEveryCommandAndOption) {
  std::string manual;
  for (const std::string& page : pages()) manual += text_of(page);
  expect_described(program(), manual);
  const std::string commands = text_of(test::source_path("docs/commands.md"));
  for (const std::string& name : program().subcommand_names())
    EXPECT_NE(commands.find("`" + name), std::string::npos) << name;
}

}  // namespace
}  // namespace steadylight::cli
