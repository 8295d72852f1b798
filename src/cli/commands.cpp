#include "cli/commands.h"

namespace steadylight::cli {

Command program() {
  return {.name = "steadylight",
          .help = "Puts a Figma design on an instrument cluster and keeps it there",
          .subcommands = {
              demo_command(),
              run_command(),
              init_command(),
              check_command(),
              test_command(),
              safe_screen_command(),
              status_command(),
              render_command(),
              can_command(),
              signal_command(),
              inspect_command(),
              frames_command(),
              buffers_command(),
              camera_command(),
              manual_command(),
              complete_command(),
          }};
}

}  // namespace steadylight::cli
