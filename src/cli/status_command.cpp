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
  fmt::print("{:<18}{:>8}{:>10}\n", "role", "pid", "restarts");
  for (const simdjson::dom::element process : status["processes"]) {
    fmt::print("{:<18}{:>8}{:>10}{}\n", printable(std::string_view(process["role"])),
               std::int64_t(process["pid"]), std::int64_t(process["restarts"]),
               bool(process["running"]) ? "" : "  ended");
  }
  std::string stale;
  for (const std::string_view name : status["stale_signals"].get_array())
    stale += (stale.empty() ? "" : ", ") + printable(name);
  fmt::print("\nframes shown:  {}\nframes missed: {}\nstale signals: {}\nsafe screen:   {}\n",
             std::int64_t(status["frames"]), std::int64_t(status["missed_frames"]),
             stale.empty() ? "none" : stale, printable(std::string_view(status["safe_screen"])));
  fmt::print("faults:        {}\n", std::int64_t(status["faults"]));
  if (const simdjson::dom::element fault = status["last_fault"]; !fault.is_null()) {
    fmt::print("last fault:    at {:.3f} s, {}\n", double(fault["seconds"]),
               printable(std::string_view(fault["text"])));
  }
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
          "Shows the processes, frames, stale signals and faults of a running app",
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
