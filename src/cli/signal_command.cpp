#include <memory>

#include "cli/commands.h"
#include "signals/socket/client.h"
#include "signals/socket/listener.h"

namespace steadylight::cli {
namespace {

struct SignalOptions {
  std::string socket = signals::default_socket_path();
  std::string name;
  std::string value;
};

Result<> print_answer(const std::string& socket, std::string_view request) {
  SL_TRY_ASSIGN(const std::string answer, signals::ask_app(socket, request));
  fmt::print("{}", answer);
  return {};
}

}  // namespace

Command signal_command() {
  const auto options = std::make_shared<SignalOptions>();
  const Argument socket{"--socket", &options->socket, "The app's socket"};
  Command set{
      .name = "set",
      .help = "Sets a signal",
      .arguments = {{"NAME", &options->name, "The signal", true},
                    {"VALUE", &options->value,
                     "A number in the signal's unit, a label, a text, or nan for no data", true},
                    socket},
      .run = [options] {
        return print_answer(options->socket,
                            fmt::format(R"(set "{}" "{}")", options->name, options->value));
      }};
  Command list{.name = "list",
               .help = "Prints each signal's name, value, unit and label, divided by tabs",
               .arguments = {socket},
               .run = [options] { return print_answer(options->socket, "list"); }};
  return {.name = "signal",
          .help = "Sets and lists the signals of a running app",
          .arguments = {socket},
          .subcommands = {std::move(set), std::move(list)}};
}

}  // namespace steadylight::cli
