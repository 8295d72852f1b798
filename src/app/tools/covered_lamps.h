#pragma once

#include "app/spec/app_spec.h"
#include "steadylight/app/definition.h"
#include "steadylight/signals/catalogue.h"

namespace steadylight::app {

/// Runs one display's app on many combinations of signal values, always the same ones. Fails with a
/// line for each lit telltale of which other nodes hide a tenth or more, and warns of one that the
/// monitor cannot judge. An app that does not start passes, since `check` says why.
Result<> find_covered_lamps(AppSpec app, const Definition& definition,
                            const signals::Catalogue& catalogue);

}  // namespace steadylight::app
