#include <memory>

#include "app/tools/screenshot_test.h"
#include "cli/commands.h"

namespace steadylight::cli {

Command test_command() {
  struct Call {
    app::ScreenshotTest test;
    std::vector<std::string> times;
  };
  const auto call = std::make_shared<Call>();
  return {"test",
          "Compares screenshots at given times of a replay with stored ones",
          {{"APP", &call->test.toml_path, "The app's TOML file", true},
           {.names = "--at",
            .value = &call->times,
            .help = "A time in seconds, in place of those of [test]; may be repeated",
            .check = number_between(0, 86400)},
           {"--update", &call->test.update, "Store the pictures instead of comparing them"}},
          [call] {
            for (const std::string& time : call->times)
              call->test.seconds.push_back(std::stod(time));
            return app::run_screenshot_test(call->test);
          }};
}

}  // namespace steadylight::cli
