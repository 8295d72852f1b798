#pragma once

#include "app/spec/toml_reader.h"
#include "steadylight/signals/config.h"

namespace steadylight::app {

/// Reads `[[source]]` and `[signals]` of the file's top table.
signals::SignalsConfig read_signals_config(TomlSection& file);

}  // namespace steadylight::app
