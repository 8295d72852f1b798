#pragma once

#include "cli/command.h"

namespace steadylight::cli {

/// The program, with all its commands.
Command program();

Command buffers_command();
Command camera_command();
Command can_command();
Command check_command();
Command complete_command();
Command demo_command();
Command frames_command();
Command init_command();
Command inspect_command();
Command manual_command();
Command render_command();
Command run_command();
Command safe_screen_command();
Command signal_command();
Command status_command();
Command test_command();

}  // namespace steadylight::cli
