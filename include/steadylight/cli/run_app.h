#pragma once

#include "steadylight/app/definition.h"

namespace steadylight::cli {

/// The whole of a C++ app's main(): runs it with the options of `steadylight run`, prints any
/// error, and returns the exit status. The process must have no other thread.
int run_app(const app::Definition& definition, int argc, const char* const* argv);

}  // namespace steadylight::cli
