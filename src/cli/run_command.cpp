#include <memory>

#include "cli/commands.h"
#include "cli/run_arguments.h"

namespace steadylight::cli {

Command run_command() {
  struct Call {
    app::Definition app;
    RunArguments run;
  };
  const auto call = std::make_shared<Call>();
  std::vector<Argument> arguments = call->run.arguments();
  arguments.push_back({"APP", &call->app.toml_path, "The app's TOML file", true});
  return {"run", "Runs an app", arguments, [call] { return call->run.run(call->app); }};
}

}  // namespace steadylight::cli
