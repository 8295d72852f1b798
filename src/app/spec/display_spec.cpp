#include "app/spec/display_spec.h"

namespace steadylight::app {

void describe(TomlSection& section, DisplaySpec& display) {
  present::DisplaySettings& first = display.output.displays.front();
  section.read("device", display.output.device);
  section.read("connector", first.connector);
  section.read("mode", first.mode);
}

}  // namespace steadylight::app
