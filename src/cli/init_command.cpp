#include <unistd.h>

#include <memory>

#include "app/tools/starter.h"
#include "base/file.h"
#include "base/log.h"
#include "cli/commands.h"

namespace steadylight::cli {

Command init_command() {
  struct Call {
    app::StarterRequest request{.toml_path = "app.toml"};
    bool force = false;
  };
  const auto call = std::make_shared<Call>();
  return {"init",
          "Writes a starting app.toml from a design's placeholders",
          {{"DESIGN", &call->request.design, "A .dcf, Figma REST .json or .fig file", true},
           {"--root", &call->request.root,
            "The frame to show; by default the one with the most placeholders"},
           {"-o,--output", &call->request.toml_path, "The file to write"},
           {"--force", &call->force, "Replace the file if it exists"}},
          [call]() -> Result<> {
            const std::string& path = call->request.toml_path;
            if (!call->force && access(path.c_str(), F_OK) == 0) {
              return fail("{} exists; --force replaces it, and -o names another file", path);
            }
            SL_TRY_ASSIGN(const app::Starter starter, app::starter_toml(call->request));
            SL_TRY(write_file(path, starter.text));
            fmt::print(
                "Wrote {0} for the frame '{1}'; --root picks another.\n`steadylight check {0}` "
                "says what it still needs.\n",
                printable(path), printable(starter.root));
            return {};
          }};
}

}  // namespace steadylight::cli
