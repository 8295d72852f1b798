#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::cli {

/// An option or a positional argument. Commands are data, from which the parser, the man page
/// and the shell's completion are made.
struct Argument {
  /// "-o,--output" for an option, "DESIGN" for a positional argument.
  std::string names;
  /// Where the value goes. A bool is a flag; a vector takes the option any number of times.
  std::variant<bool*, int*, double*, std::string*, std::vector<std::string>*, std::optional<int>*,
               std::optional<double>*>
      value;
  std::string help;
  bool required = false;
  std::vector<std::string> choices;
  /// Says what is wrong with a value, or returns "". Such a value is a wrong call: exit status 2.
  std::function<std::string(const std::string&)> check;

  bool is_option() const { return names.starts_with('-'); }
  bool takes_value() const { return !std::holds_alternative<bool*>(value); }
  /// "-o" and "--output".
  std::vector<std::string> spellings() const;
};

struct Command {
  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  /// Owns what the arguments point to. An error is logged, and the exit status is 1.
  std::function<Result<>()> run;
  std::vector<Command> subcommands;

  const Command* find(std::string_view subcommand) const;
  std::vector<std::string> subcommand_names() const;
  std::vector<std::string> option_names() const;
};

/// A check that accepts the numbers from `least` to `most`.
std::function<std::string(const std::string&)> number_between(double least, double most);

}  // namespace steadylight::cli
