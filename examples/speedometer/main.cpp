#include <steadylight/cli/run_app.h>

#include "speedometer.h"

int main(int argc, char** argv) {
  const auto app = speedometer::make_app(SPEEDOMETER_FOLDER "/sources.toml");
  return steadylight::cli::run_app(app->definition(), argc, argv);
}
