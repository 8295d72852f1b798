#include "steadylight/app/simulation.h"

#include "app/engine.h"
#include "app/loop/workload.h"
#include "app/spec/signals_spec.h"
#include "render/cpu/cpu_renderer.h"
#include "signals/reader.h"

namespace steadylight::app {

struct Simulation::State {
  Feed feed;
  signals::SignalTable table;
  signals::SignalReader reader;
  std::unique_ptr<Engine> engine;
  std::unique_ptr<render::CpuRenderer> renderer;
  displaylist::Patch patch;
  Pixmap picture;
  std::int64_t refresh = 0;
  UpdatePolicy policy;

  Instant time() const { return Instant(present::Rate().span(refresh)); }

  Result<> make_frame() {
    reader.step(time());
    SL_TRY_ASSIGN(policy, engine->pass(time(), time(), patch));
    renderer->apply(patch);
    return {};
  }
};

Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Result<Simulation> Simulation::start(const Definition& definition, Feed feed) {
  SL_TRY_ASSIGN(AppSpec app, read_app(definition.toml_path));
  if (feed == Feed::ByHand) {
    SL_TRY_ASSIGN(const auto plan, signals::SignalPlan::load(app.signals));
    app.signals = signals_set_by_app(plan.catalogue());
  }
  SL_TRY_ASSIGN(auto table, make_table(app, signals::Timing::Virtual, {}));
  SL_TRY_ASSIGN(auto reader, signals::SignalReader::open(table, {}));
  auto state = std::make_unique<State>(State{feed, std::move(table), std::move(reader)});
  SL_TRY_ASSIGN(state->engine, Engine::load(app, definition, state->table));
  state->renderer = std::make_unique<render::CpuRenderer>(
      render::CpuSettings{state->engine->width(), state->engine->height(), app.design.background});
  SL_TRY(state->make_frame());
  return Simulation(std::move(state));
}

Result<> Simulation::advance(Duration time) {
  for (auto left = std::max<std::int64_t>(present::Rate().ticks(time), 1); left > 0; --left) {
    ++state_->refresh;
    SL_TRY(state_->make_frame());
  }
  return {};
}

Instant Simulation::now() const {
  return state_->time();
}

Result<> Simulation::set(std::string_view signal, const signals::Value& value) {
  if (state_->feed != Feed::ByHand) return fail("only a simulation with Feed::ByHand sets signals");
  SL_TRY_ASSIGN(const auto id, state_->table.plan().catalogue().require(signal));
  state_->table.set(id, value, now());
  return {};
}

void Simulation::send(Action action) {
  state_->engine->post(std::move(action));
}

Effects Simulation::take_effects() {
  return state_->engine->take_effects();
}

UpdatePolicy Simulation::policy() const {
  return state_->policy;
}

const Pixmap& Simulation::picture() {
  const bool is_first = state_->picture.pixels.empty();
  if (is_first) state_->picture = Pixmap(state_->engine->width(), state_->engine->height());
  state_->renderer->draw(state_->picture.view(), is_first ? 0 : 1);
  return state_->picture;
}

}  // namespace steadylight::app
