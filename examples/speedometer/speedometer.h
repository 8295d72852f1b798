#pragma once

#include <steadylight/app/app.h>

#include <memory>
#include <string>

// The app of app.toml, in C++.
namespace speedometer {

namespace app = steadylight::app;
namespace scene = steadylight::scene;

struct State {
  bool in_miles = false;
  bool too_fast = false;
  double peak_kmh = 0;
};

struct Model {
  app::Text speed;
  app::Text unit;
  app::Text peak;
  app::Meter arc{.definition = {{.kind = scene::MeterKind::Arc}}};
  app::Meter needle{
      .definition = {
          {.kind = scene::MeterKind::Rotation, .angles = {{-120, 120}}, .pivot = {{200, 200}}}}};
};

using App = app::App<State, Model>;

/// `toml_path` is that of sources.toml.
std::unique_ptr<App> make_app(const std::string& toml_path);

}  // namespace speedometer
