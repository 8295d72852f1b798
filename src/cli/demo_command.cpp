#include <filesystem>
#include <memory>

#include "app/loop/launch.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/run_arguments.h"

namespace steadylight::cli {
namespace {

/// Looks above the program, so that a checkout can move, and then where it was built from.
Result<std::string> find_example() {
  std::error_code ignored;
  std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored);
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    const auto path = folder / "examples/cluster/app.toml";
    if (std::filesystem::exists(path, ignored)) return path.string();
  }
  std::string built_from = STEADYLIGHT_SOURCE_DIR "/examples/cluster/app.toml";
  if (std::filesystem::exists(built_from, ignored)) return built_from;
  return fail("the example is not at {}, nor in a folder above the program", built_from);
}

Result<> run_demo_without_display(const app::Definition& demo, app::RunOptions options) {
  options.output = present::OutputKind::Virtual;
  options.fast |= options.socket.empty() && !options.watch;
  if (!options.frames && !options.seconds) options.seconds = 20;
  std::error_code ignored;
  const auto here = std::filesystem::current_path(ignored);
  if (options.screenshot.empty()) options.screenshot = here / "steadylight-demo.png";
  if (options.record.empty()) {
    options.record = here / "steadylight-demo-animation.png";
    options.record_rate = std::min(options.record_rate, 15.0);
  }
  SL_TRY(app::run(demo, options));
  fmt::print("picture:   {}\nanimation: {}\n", options.screenshot, options.record);
  return {};
}

Result<> run_demo(const RunArguments& arguments) {
  SL_TRY_ASSIGN(const auto options, arguments.options());
  app::Definition demo;
  SL_TRY_ASSIGN(demo.toml_path, find_example());
  // `--fast` alone never ends, as the drive loops, and would show nothing.
  const bool shows_nothing = options.fast && options.output == present::OutputKind::Auto;
  if (shows_nothing && !options.frames && !options.seconds) {
    return run_demo_without_display(demo, options);
  }
  SL_TRY_ASSIGN(const guard::Ending ending, app::launch(demo, options));
  if (!ending.no_display) return {};
  if (options.output != present::OutputKind::Auto) return Failure(*ending.no_display);
  log_info("there is no display, so the demo uses the virtual one; --output kms says why");
  return run_demo_without_display(demo, options);
}

}  // namespace

Command demo_command() {
  const auto arguments = std::make_shared<RunArguments>();
  return {"demo", "Runs the example cluster on its example drive", arguments->arguments(),
          [arguments] { return run_demo(*arguments); }};
}

}  // namespace steadylight::cli
