#pragma once

#include "app/spec/app_spec.h"
#include "guard/safe/safe_screen.h"
#include "steadylight/app/definition.h"

namespace steadylight::app {

/// Opens the design and its fonts, and draws the pictures for all displays. It runs none of the
/// app's code and leaves the signal table alone. The same app gives the same result.
Result<guard::SafeScreen> prepare_safe_screen(const AppSpec& app, const Definition& definition,
                                              const signals::Catalogue& catalogue);

}  // namespace steadylight::app
