#pragma once

#include "app/spec/toml_reader.h"
#include "steadylight/signals/catalogue.h"
#include "steadylight/signals/config.h"

namespace steadylight::app {

/// Reads `[[source]]` and `[signals]` of the file's top table.
signals::SignalsConfig read_signals_config(TomlSection& file);

/// The same signals with no sources, each set by the app.
signals::SignalsConfig signals_set_by_app(const signals::Catalogue& catalogue);

}  // namespace steadylight::app
