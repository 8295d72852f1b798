#include "speedometer.h"

int main(int argc, char** argv) {
  const auto app = speedometer::make_app(argc > 1 ? argv[1] : SPEEDOMETER_FOLDER "/sources.toml");
  const auto ran = app->run();
  if (!ran) fmt::print(stderr, "{}\n", ran.error().message);
  return ran ? 0 : 1;
}
