#include "steadylight/cli/run_app.h"

#include <filesystem>

#include "app/tools/safe_screen_file.h"
#include "cli/command_line.h"
#include "cli/run_arguments.h"

namespace steadylight::cli {

int run_app(const app::Definition& definition, int argc, const char* const* argv) {
  app::Definition app = definition;
  RunArguments run;
  app::SafeScreenRequest safe_screen;
  const auto act = [&]() -> Result<> {
    if (safe_screen.path.empty()) return run.run(app);
    SL_TRY(app::build_safe_screen(app, safe_screen));
    return {};
  };
  Command program{.name = std::filesystem::path(argv[0]).filename(),
                  .help = "An instrument cluster",
                  .arguments = run.arguments(),
                  .run = act};
  program.arguments.push_back({"--write-safe-screen", &safe_screen.path,
                               "Do not run; prepare the safe screen, and write it to this file"});
  program.arguments.push_back({"APP", &app.toml_path, "In place of " + definition.toml_path});
  return run_command_line(program, argc, argv);
}

}  // namespace steadylight::cli
