#pragma once

#include "cli/command.h"

namespace steadylight::cli {

/// The program, with all its commands.
Command program();

Command frames_command();
Command buffers_command();
Command can_command();
Command signal_command();
Command inspect_command();
Command render_command();

}  // namespace steadylight::cli
