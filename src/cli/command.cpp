#include "cli/command.h"

#include <CLI/CLI.hpp>

#include "base/log.h"
#include "base/overloaded.h"

namespace steadylight::cli {
namespace {

constexpr int kFailureStatus = 1;
constexpr int kWrongCallStatus = 2;

void declare(const Argument& argument, CLI::App& parser) {
  CLI::Option* option = std::visit(
      Overloaded{
          [&](bool* flag) { return parser.add_flag(argument.names, *flag, argument.help); },
          [&](auto* value) { return parser.add_option(argument.names, *value, argument.help); }},
      argument.value);
  option->required(argument.required);
  if (option->nonpositional()) option->allow_extra_args(false);
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
  if (argument.check) option->check(argument.check);
}

void declare(const Command& command, CLI::App& parser, const Command*& chosen) {
  for (const Argument& argument : command.arguments) declare(argument, parser);
  for (const Command& subcommand : command.subcommands)
    declare(subcommand, *parser.add_subcommand(subcommand.name, subcommand.help), chosen);
  if (command.run) {
    parser.callback([&] { chosen = &command; });
  } else {
    parser.require_subcommand(1);
  }
}

}  // namespace

std::function<std::string(const std::string&)> number_between(double least, double most) {
  return [=](const std::string& text) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && number >= least && number <= most) return std::string();
    return fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
}

int run_command_line(const Command& program, int argc, const char* const* argv) {
  CLI::App parser(program.help, program.name);
  parser.set_version_flag("--version", program.name + " " STEADYLIGHT_VERSION);
  const Command* chosen = nullptr;
  declare(program, parser, chosen);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? 0 : kWrongCallStatus;
  }
  const Result<> result = chosen->run();
  if (result) return 0;
  log_error("{}", result.error().message);
  return kFailureStatus;
}

}  // namespace steadylight::cli
