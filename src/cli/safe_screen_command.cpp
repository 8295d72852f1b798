#include <memory>

#include "app/tools/safe_screen_file.h"
#include "base/log.h"
#include "cli/commands.h"

namespace steadylight::cli {

Command safe_screen_command() {
  struct Call {
    app::Definition app;
    app::SafeScreenRequest request;
  };
  const auto call = std::make_shared<Call>();
  return {"safe-screen",
          "Prepares an app's safe screen ahead, for a read-only root",
          {{"APP", &call->app.toml_path, "The app's TOML file", true},
           {"-o,--output", &call->request.path,
            "The file to write; by default APP with the ending .safe, where a service looks"},
           {"--preview", &call->request.preview, "Also write a PNG of it"},
           {.names = "--seconds",
            .value = &call->request.seconds,
            .help = "The time of the replay that the preview shows; by default it has no data",
            .check = number_between(0, 86400)}},
          [call]() -> Result<> {
            SL_TRY_ASSIGN(const std::string path, app::build_safe_screen(call->app, call->request));
            fmt::print("Wrote {}\n", printable(path));
            return {};
          }};
}

}  // namespace steadylight::cli
