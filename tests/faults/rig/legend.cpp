#include "faults/rig/legend.h"

#include <algorithm>

#include "app/prepare/safe_screen.h"
#include "faults/rig/observed_run.h"
#include "guard/safe/painter.h"
#include "steadylight/app/simulation.h"
#include "support/expectations.h"

namespace steadylight::test {

std::string speed_gauge_toml(std::string_view more) {
  return fmt::format(R"(
    [design]
    file = '{}'
    root = '#gauge'
    fonts = '/usr/share/fonts/opentype/inter'
    static = ['#arc', '#unit', '#peak']
    [[bind]]
    node = '#needle'
    signal = 'Vehicle.Speed'
    meter = {{ min = 0, max = 200, rotation = {{ start = -120, end = 120, pivot = [200, 200] }} }}
    [[bind]]
    node = '#speed'
    signal = 'Vehicle.Speed'
    text = '{{:.0f}}'
    role = 'speed'
    [[bind]]
    node = 'telltale/too-fast'
    visible = 'Vehicle.Speed > 120'
    telltale = 'warning'
    bulb_check = false
    [signals.'Vehicle.Speed']
    {})",
                     source_path("examples/speedometer/design.json"), more);
}

Legend::Legend(const app::Definition& app, std::span<const int> speeds, bool upside_down) {
  const auto learn = [&](Pixmap picture, Meaning meaning) {
    if (upside_down) std::ranges::reverse(picture.pixels);
    if (!meanings_.emplace(hash_of(picture.view()), meaning).second)
      throw std::runtime_error("two pictures of the legend are the same");
  };
  auto simulation = must(app::Simulation::start(app, app::Simulation::Feed::ByHand));
  const app::AppSpec spec = must(app::read_app(app.toml_path));
  const auto plan = must(signals::SignalPlan::load(spec.signals));
  const signals::Catalogue& catalogue = plan.catalogue();
  auto painter = must(guard::SafePainter::create(
      must(app::prepare_safe_screen(spec, app, catalogue)).displays.at(0), catalogue, nullptr));
  Pixmap canvas = simulation.picture();
  guard::paint_fault_picture(canvas.view());
  learn(canvas, {Meaning::Kind::FaultPicture});

  std::vector<std::optional<int>> cases(speeds.begin(), speeds.end());
  cases.emplace_back();
  std::vector<signals::Value> values(catalogue.size());
  for (const std::optional<int> speed : cases) {
    const signals::Value value = speed ? signals::Value::of(*speed) : signals::Value{};
    must(simulation.set("Vehicle.Speed", value));
    must(simulation.advance());
    learn(simulation.picture(), {Meaning::Kind::Design, speed});
    values[index_of(*catalogue.find("Vehicle.Speed"))] = value;
    painter.update(values, simulation.now());
    painter.paint(canvas.view());
    learn(canvas, {Meaning::Kind::SafeScreen, speed});
  }
}

std::optional<Meaning> Legend::read(std::uint64_t hash) const {
  const auto found = meanings_.find(hash);
  return found == meanings_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace steadylight::test
