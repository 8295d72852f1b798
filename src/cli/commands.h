#pragma once

#include "cli/command.h"

namespace steadylight::cli {

/// The program, with all its commands.
Command program();

}  // namespace steadylight::cli
