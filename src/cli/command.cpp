#include "cli/command.h"

#include <algorithm>
#include <cstdlib>

namespace steadylight::cli {

std::vector<std::string> Argument::spellings() const {
  const std::size_t comma = names.find(',');
  if (comma == std::string::npos) return {names};
  return {names.substr(0, comma), names.substr(comma + 1)};
}

const Command* Command::find(std::string_view subcommand) const {
  const auto found = std::ranges::find(subcommands, subcommand, &Command::name);
  return found == subcommands.end() ? nullptr : &*found;
}

std::vector<std::string> Command::subcommand_names() const {
  std::vector<std::string> names(subcommands.size());
  std::ranges::transform(subcommands, names.begin(), &Command::name);
  return names;
}

std::vector<std::string> Command::option_names() const {
  std::vector<std::string> names{"--help"};
  for (const Argument& argument : arguments) {
    if (argument.is_option()) std::ranges::move(argument.spellings(), std::back_inserter(names));
  }
  return names;
}

std::function<std::string(const std::string&)> number_between(double least, double most) {
  return [=](const std::string& text) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && number >= least && number <= most) return std::string();
    return fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
}

}  // namespace steadylight::cli
