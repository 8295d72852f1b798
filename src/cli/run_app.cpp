#include "steadylight/cli/run_app.h"

#include <filesystem>

#include "cli/command_line.h"
#include "cli/run_arguments.h"

namespace steadylight::cli {

int run_app(const app::Definition& definition, int argc, const char* const* argv) {
  app::Definition app = definition;
  RunArguments run;
  Command program{.name = std::filesystem::path(argv[0]).filename(),
                  .help = "An instrument cluster",
                  .arguments = run.arguments(),
                  .run = [&] { return run.run(app); }};
  program.arguments.push_back({"APP", &app.toml_path, "In place of " + definition.toml_path});
  return run_command_line(program, argc, argv);
}

}  // namespace steadylight::cli
