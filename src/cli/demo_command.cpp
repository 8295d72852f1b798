#include <filesystem>
#include <memory>

#include "app/loop/launch.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/run_arguments.h"

namespace steadylight::cli {
namespace {

/// Looks above the program, so that an installation or a checkout can move.
Result<std::string> find_example() {
  constexpr std::string_view kExample = "share/steadylight/examples/cluster/app.toml";
  std::error_code error;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) return fail("cannot find the example, since /proc/self/exe: {}", error.message());
  for (std::filesystem::path folder = self; folder.has_relative_path();) {
    folder = folder.parent_path();
    const auto path = std::filesystem::canonical(folder / kExample, error);
    if (!error) return path.string();
  }
  return fail("no folder above {} holds {}", self.string(), kExample);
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
  if (!ending.no_display || options.output != present::OutputKind::Auto)
    return app::result_of(ending);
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
