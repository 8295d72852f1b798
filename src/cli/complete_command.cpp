#include <algorithm>
#include <memory>

#include "cli/commands.h"
#include "signals/text/words.h"

namespace steadylight::cli {
namespace {

const Argument* option_with_value(const Command& command, std::string_view word) {
  for (const Argument& argument : command.arguments) {
    if (argument.is_option() && argument.takes_value() &&
        std::ranges::count(argument.spellings(), word) > 0)
      return &argument;
  }
  return nullptr;
}

/// What may follow the finished `words`, of which the first is the program.
std::vector<std::string> offers_after(const Command& program, std::string_view words,
                                      bool wants_option) {
  const Command* command = &program;
  const Argument* awaits_value = nullptr;
  signals::take_word(words);
  for (std::string_view word; !(word = signals::take_word(words)).empty();) {
    if (std::exchange(awaits_value, nullptr) != nullptr) continue;
    awaits_value = option_with_value(*command, word);
    if (const Command* subcommand = command->find(word)) command = subcommand;
  }
  if (awaits_value != nullptr) return awaits_value->choices;
  if (!wants_option) return command->subcommand_names();
  std::vector<std::string> options = command->option_names();
  if (command == &program) options.emplace_back("--version");
  return options;
}

void print_offers(std::string line) {
  std::ranges::replace(line, '=', ' ');
  const std::size_t cut = line.find_last_of(" \t") + 1;
  const std::string begun = line.substr(cut);
  line.resize(cut);
  for (const std::string& offer : offers_after(program(), line, begun.starts_with('-'))) {
    if (offer.starts_with(begun)) fmt::print("{}\n", offer);
  }
}

}  // namespace

Command complete_command() {
  const auto line = std::make_shared<std::string>();
  return {"complete",
          "Prints the words that may end a command line, for the shell's completion",
          {{"LINE", line.get(), "The line up to the cursor, as one argument", true}},
          [line]() -> Result<> {
            print_offers(*line);
            return {};
          }};
}

}  // namespace steadylight::cli
