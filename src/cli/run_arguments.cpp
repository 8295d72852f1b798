#include "cli/run_arguments.h"

namespace steadylight::cli {

std::vector<Argument> RunArguments::arguments() {
  return {
      {.names = "--output",
       .value = &output_,
       .help = "Where to show it; auto is a window on a desktop, and else KMS",
       .choices = {"auto", "kms", "window", "virtual"}},
      {"--device", &options_.device, "The DRM device, such as /dev/dri/card1"},
      {.names = "--drm-fd",
       .value = &options_.device_fd,
       .help = "An inherited DRM master or lease",
       .check = number_between(0, 1 << 20)},
      {"--connector", &options_.connector, "The screen's connector, such as HDMI-A-1"},
      {.names = "--mode",
       .value = &options_.mode,
       .help = "Such as 1920x720@60; add ' custom' if the screen does not list it",
       .check =
           [](const std::string& mode) {
             const Result<> checked = present::check_mode({.mode = mode});
             return checked ? "" : checked.error().message;
           }},
      {.names = "--rotate",
       .value = &rotation_,
       .help = "Turn the picture clockwise",
       .choices = {"0", "90", "180", "270"}},
      {"--overlay", &options_.overlay, "Show frame times and damage"},
      {.names = "--renderer",
       .value = &renderer_,
       .help = "What draws",
       .choices = {"auto", "cpu", "gles"}},
      {.names = "--threads",
       .value = &options_.threads,
       .help = "Threads that draw",
       .check = number_between(1, 64)},
      {.names = "--frames",
       .value = &options_.frames,
       .help = "End after this many refreshes",
       .check = number_between(1, 2e9)},
      {.names = "--seconds",
       .value = &options_.seconds,
       .help = "End after this time",
       .check = number_between(0, 1e9)},
      {"--screenshot", &options_.screenshot, "Save the last frame as a PNG"},
      {"--record", &options_.record, "Save the run as an animated PNG"},
      {.names = "--record-fps",
       .value = &options_.record_rate,
       .help = "The most frames a second that --record keeps",
       .check = number_between(0.01, 1000)},
      {"--frame-log", &options_.frame_log, "Write a CSV with a row for each frame"},
      {"--socket", &options_.socket, "Where `signal` and `status` reach this app"},
      {"--state", &options_.state_folder, "The folder of the stored values and fault records"},
      {"--replay", &options_.replay, "Print a fault record, and show its frames again"},
      {"--watch", &options_.watch, "Reload the design and the TOML when they are saved"},
      {"--service", &options_.service, "If the app does not load, show the last good safe screen"},
      {"--watchdog", &options_.watchdog, "Feed a hardware watchdog, such as /dev/watchdog"},
      {"--fast", &options_.fast, "Run on the virtual clock; the default output is then virtual"},
      {"--hold", &options_.hold, "With --fast, keep the last picture until stopped"},
  };
}

Result<app::RunOptions> RunArguments::options() const {
  app::RunOptions options = options_;
  SL_TRY_ASSIGN(options.renderer, render::parse_renderer_kind(renderer_));
  SL_TRY_ASSIGN(options.output, present::parse_output_kind(output_));
  if (!rotation_.empty()) {
    SL_TRY_ASSIGN(options.rotation, present::rotation_of(std::stoi(rotation_)));
  }
  return options;
}

Result<> RunArguments::run(const app::Definition& app) const {
  SL_TRY_ASSIGN(const auto checked, options());
  return app::run(app, checked);
}

}  // namespace steadylight::cli
