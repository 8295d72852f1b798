#include "cli/man_page.h"

#include <fmt/format.h>

namespace steadylight::cli {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
An app is a design, a source of vehicle signals, and a TOML file that binds the two.
Start with
.BR "steadylight demo" ,
and then with
.BR "steadylight init" .
Results go to standard output, and all else to standard error.
)";

constexpr std::string_view kClosingSections = R"(.SH EXIT STATUS
0, 1 for a failure, or 2 for a wrong call.
.SH FILES
.TP
.I /etc/steadylight/app.toml
The app that
.B steadylight.service
runs.
.TP
.I /usr/share/steadylight/examples
The example apps.
.SH SEE ALSO
The manual starts at
.IR /usr/share/doc/steadylight/README.md .
)";

/// The result may start a line.
std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    if (letter == '\\' || letter == '-') escaped += '\\';
    escaped += letter == '\\' ? 'e' : letter;
  }
  return escaped;
}

std::string roff_synopsis(const Command& command) {
  std::string positionals;
  bool has_options = false;
  for (const Argument& argument : command.arguments) {
    has_options |= argument.is_option();
    if (argument.is_option()) continue;
    positionals += argument.required ? " " + argument.names : " [" + argument.names + "]";
  }
  return (has_options ? " [OPTIONS]" : "") + positionals;
}

std::string roff_entry(const Argument& argument) {
  std::string value;
  if (argument.is_option() && argument.takes_value())
    value =
        argument.choices.empty() ? " VALUE" : fmt::format(" {}", fmt::join(argument.choices, "|"));
  return fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}{}\n",
                     roff_text(fmt::format("{}", fmt::join(argument.spellings(), ", "))),
                     roff_text(value), roff_text(argument.help),
                     argument.required && argument.is_option() ? " (required)" : "");
}

std::string roff_sections(const Command& command, const std::string& call) {
  std::string text;
  if (command.run) {
    text = fmt::format(".SS {}\n{}.\n", roff_text(call + roff_synopsis(command)),
                       roff_text(command.help));
    for (const Argument& argument : command.arguments) text += roff_entry(argument);
  }
  for (const Command& subcommand : command.subcommands)
    text += roff_sections(subcommand, call + " " + subcommand.name);
  return text;
}

}  // namespace

std::string man_page(const Command& program) {
  return fmt::format(
      ".TH STEADYLIGHT 1 \"\" \"{0} {1}\"\n.SH NAME\n{0} \\- {2}\n"
      ".SH SYNOPSIS\n.B {0}\n.I COMMAND\n[OPTIONS]\n.br\n.B {0}\n\\-\\-help | \\-\\-version\n"
      "{3}.SH COMMANDS\n{4}{5}",
      program.name, STEADYLIGHT_VERSION, program.help, kDescription,
      roff_sections(program, program.name), kClosingSections);
}

}  // namespace steadylight::cli
