#include <simdjson.h>

#include <memory>

#include "base/log.h"
#include "cli/commands.h"
#include "signals/socket/client.h"
#include "signals/socket/listener.h"

namespace steadylight::cli {
namespace {

Result<> print_status_table(const std::string& json) try {
  simdjson::dom::parser parser;
  const simdjson::dom::element status = parser.parse(json);
  fmt::print("{:<12}{:>8}{:>10}\n", "role", "pid", "restarts");
  for (const simdjson::dom::element process : status["processes"]) {
    fmt::print("{:<12}{:>8}{:>10}\n", printable(std::string_view(process["role"])),
               std::int64_t(process["pid"]), std::int64_t(process["restarts"]));
  }
  fmt::print("\nframes shown: {}\n", std::int64_t(status["frames"]));
  return {};
} catch (const simdjson::simdjson_error& error) {
  return fail("the app's answer is no status: {}", error.what());
}

}  // namespace

Command status_command() {
  struct Call {
    std::string socket;
    bool json = false;
  };
  const auto call = std::make_shared<Call>();
  return {"status",
          "Shows the processes of a running app",
          {{"--socket", &call->socket, "The app's socket"}, {"--json", &call->json, "Print JSON"}},
          [call]() -> Result<> {
            const std::string path =
                call->socket.empty() ? signals::default_socket_path() : call->socket;
            SL_TRY_ASSIGN(const std::string answer, signals::ask_app(path, "status"));
            if (!call->json) return print_status_table(answer);
            fmt::print("{}", answer);
            return {};
          }};
}

}  // namespace steadylight::cli
