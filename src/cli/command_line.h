#pragma once

#include "cli/command.h"

namespace steadylight::cli {

/// Parses the command line, runs the command that it names, and returns the exit status.
int run_command_line(const Command& program, int argc, const char* const* argv);

}  // namespace steadylight::cli
