#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "base/log.h"
#include "base/nearest_name.h"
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
  for (const Command& subcommand : command.subcommands) {
    CLI::App& inner = *parser.add_subcommand(subcommand.name, subcommand.help);
    // Only the one that is called, since declaring them all would delay the first frame.
    inner.preparse_callback([&](std::size_t) { declare(subcommand, inner, chosen); });
  }
  if (command.run) {
    parser.callback([&] { chosen = &command; });
  } else {
    parser.require_subcommand(1);
  }
}

/// CLI11 would first name what is missing, which a mistyped word is the cause of.
std::string explain(const Command& command, const CLI::App& parser, const CLI::Error& error,
                    const std::string& call) {
  const std::vector<std::string> unknown = parser.remaining();
  const std::string help = fmt::format("\n`{} --help` lists what it takes.", call);
  if (!unknown.empty() && unknown[0].starts_with('-')) {
    const std::string option = unknown[0].substr(0, unknown[0].find('='));
    return fmt::format("there is no option '{}'{}{}", option,
                       nearest_name_hint(option, command.option_names()), help);
  }
  if (const auto chosen = parser.get_subcommands(); !chosen.empty()) {
    const std::string& name = chosen[0]->get_name();
    return explain(*command.find(name), *chosen[0], error, call + " " + name);
  }
  if (command.run) return error.what() + help;
  if (unknown.empty()) return "name a command" + help;
  return fmt::format("there is no command '{}'{}{}", unknown[0],
                     nearest_name_hint(unknown[0], command.subcommand_names()), help);
}

}  // namespace

int run_command_line(const Command& program, int argc, const char* const* argv) {
  CLI::App parser(program.help, program.name);
  parser.set_version_flag("--version", "steadylight " STEADYLIGHT_VERSION);
  const Command* chosen = nullptr;
  declare(program, parser, chosen);
  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return parser.exit(request);
  } catch (const CLI::ParseError& error) {
    log_error("{}", explain(program, parser, error, program.name));
    return kWrongCallStatus;
  }
  Result<> result = chosen->run();
  if (result && std::fflush(stdout) != 0) result = fail_errno("standard output");
  if (result) return 0;
  log_error("{}", result.error().message);
  return kFailureStatus;
}

}  // namespace steadylight::cli
