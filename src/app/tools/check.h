#pragma once

#include <string>

#include "steadylight/app/definition.h"

namespace steadylight::app {

/// Fails with a line for each wrong name, wrong unit, missing font or image, unbound placeholder
/// and telltale that can be covered. Logs a warning for what cannot be drawn, and for nodes that
/// only look live.
Result<> check_app(const Definition& definition);

}  // namespace steadylight::app
