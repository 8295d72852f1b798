#include <memory>

#include "app/tools/check.h"
#include "base/log.h"
#include "cli/commands.h"

namespace steadylight::cli {

Command check_command() {
  const auto app = std::make_shared<app::Definition>();
  return {
      "check",
      "Finds an app's wrong names and units, missing fonts and images, and unbound placeholders",
      {{"APP", &app->toml_path, "The app's TOML file", true}},
      [app]() -> Result<> {
        SL_TRY(app::check_app(*app));
        fmt::print("{}: no problems\n", printable(app->toml_path));
        return {};
      }};
}

}  // namespace steadylight::cli
