#pragma once

#include <optional>
#include <vector>

#include "app/spec/app_spec.h"
#include "steadylight/signals/catalogue.h"

namespace steadylight::app {

/// For each of lamp_bindings(), the lit lamp alone, `height` pixels high, whatever page or variant
/// holds it. It is nothing for a lamp that the app lists as hidden, and empty for one that draws
/// nothing.
Result<std::vector<std::optional<Pixmap>>> draw_lamps(const AppSpec& app,
                                                      const scene::Resources& resources,
                                                      const signals::Catalogue& catalogue,
                                                      int height);

}  // namespace steadylight::app
