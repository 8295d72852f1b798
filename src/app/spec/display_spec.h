#pragma once

#include "app/spec/toml_reader.h"
#include "steadylight/present/output.h"

namespace steadylight::app {

/// The `[display]` table.
struct DisplaySpec {
  present::OutputSettings output;
};

void describe(TomlSection& section, DisplaySpec& display);

}  // namespace steadylight::app
