#pragma once

#include <string>

#include "cli/command.h"

namespace steadylight::cli {

/// The man page of `program`, in roff.
std::string man_page(const Command& program);

}  // namespace steadylight::cli
