#include "speedometer.h"

#include <algorithm>
#include <chrono>

namespace speedometer {
namespace {

constexpr double kLimitKmh = 120;
constexpr double kDialKmh = 160;
constexpr double kKmInMile = 1.609344;

class SpeedReducer : public app::Reducer<State> {
 public:
  explicit SpeedReducer(app::Input speed) : speed_(speed) {}

  app::Effects reduce(State& state, const app::Action& action, app::Cluster& cluster) override {
    app::Effects effects = Reducer::reduce(state, action, cluster);
    if (const auto* pressed = std::get_if<app::KeyPressed>(&action)) {
      if (pressed->key == "u") state.in_miles = !state.in_miles;
      if (pressed->key == "r") state.peak_kmh = 0;
    }
    if (const auto kmh = cluster.number(speed_)) {
      state.peak_kmh = std::max(state.peak_kmh, *kmh);
      if (*kmh > kLimitKmh && !state.too_fast) effects.emplace_back(app::Chime{"too fast"});
      state.too_fast = *kmh > kLimitKmh;
    }
    return effects;
  }

 private:
  app::Input speed_;
};

class SpeedPresenter : public app::Presenter<State, Model> {
 public:
  explicit SpeedPresenter(app::Input speed) : speed_(speed) {}

  app::UpdatePolicy present(const State& state, const app::Cluster& cluster,
                            Model& model) override {
    const auto digits = [&](double kmh) {
      return fmt::format("{:.0f}", state.in_miles ? kmh / kKmInMile : kmh);
    };
    const std::optional<double> kmh = cluster.number(speed_);
    model.speed.text = kmh ? std::optional(digits(*kmh)) : std::nullopt;
    model.needle.percent = kmh ? std::optional(100 * *kmh / kDialKmh) : std::nullopt;
    model.arc.percent = model.needle.percent;
    model.unit.text = state.in_miles ? "mph" : "km/h";
    model.peak.text = "Top speed " + digits(state.peak_kmh);
    return app::UpdatePolicy::idle();
  }

 private:
  app::Input speed_;
};

}  // namespace

std::unique_ptr<App> make_app(const std::string& toml_path) {
  auto made = std::make_unique<App>(toml_path);
  const app::Input speed = made->input("Vehicle.Speed", "km/h");
  made->set_reducer(std::make_unique<SpeedReducer>(speed));
  made->set_presenter(std::make_unique<SpeedPresenter>(speed));
  made->bind(&Model::speed, "#speed");
  made->bind(&Model::unit, "#unit");
  made->bind(&Model::peak, "#peak");
  made->bind(&Model::arc, "#arc");
  made->bind(&Model::needle, "#needle");
  made->telltale("telltale/too-fast", {.kind = steadylight::guard::TelltaleKind::Indicator,
                                       .lit = fmt::format("Vehicle.Speed > {}", kLimitKmh),
                                       .blink_period = std::chrono::milliseconds(500)});
  return made;
}

}  // namespace speedometer
