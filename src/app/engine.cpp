#include "app/engine.h"

#include <algorithm>
#include <cmath>

#include "app/bind/parts.h"
#include "app/bind/theme.h"
#include "app/logic/effects.h"
#include "app/prepare/lamp_rules.h"
#include "assets/image/image_cache.h"
#include "base/log.h"
#include "base/nearest_name.h"
#include "render/cpu/cpu_renderer.h"

namespace steadylight::app {
namespace {

constexpr Duration kSlowReducer = std::chrono::milliseconds(100);
/// Rules that set each other off for ever must not stop the frames.
constexpr int kMostActionsInPass = 256;

/// Only a warning, since the file may be for a C++ reducer.
void warn_of_unanswered_actions(const AppSpec& app) {
  std::vector<std::string> answered;
  for (const RuleSpec& rule : app.rules) {
    if (!rule.action.empty()) answered.push_back(rule.action);
  }
  for (const RuleSpec& rule : app.rules) {
    if (rule.send.empty() || std::ranges::find(answered, rule.send) != answered.end()) continue;
    log_warning("{}: no rule has the action '{}'{}", rule.origin, rule.send,
                nearest_name_hint(rule.send, answered));
  }
}

std::optional<Size> size_asked_for(const DesignSpec& design) {
  if (!design.size) return std::nullopt;
  return Size{(*design.size)[0], (*design.size)[1]};
}

}  // namespace

Result<std::unique_ptr<Engine>> Engine::load(AppSpec app, const Definition& definition,
                                             const signals::SignalTable& table, bool thorough) {
  const DesignSpec& design = app.design;
  const auto in_design = [&](const Error& error) {
    return Error{fmt::format("{}: {}", design.origin, error.message)};
  };
  SL_TRY_ASSIGN(auto resources, scene::Resources::open(design.paths).map_error(in_design));
  const scene::SceneSettings settings{
      .root = design.root, .size = size_asked_for(design), .animated = design.animate};
  SL_TRY_ASSIGN(auto scene, scene::Scene::create(resources, settings).map_error(in_design));
  auto engine = std::make_unique<Engine>(std::move(app), definition, table, std::move(resources),
                                         std::move(scene));
  SL_TRY(engine->compile(thorough));
  return engine;
}

Engine::Engine(AppSpec app, const Definition& definition, const signals::SignalTable& table,
               scene::Resources resources, scene::Scene scene)
    : app_(std::move(app)),
      definition_(definition),
      table_(table),
      scene_(std::move(scene)),
      watchers_(table.plan().catalogue(), problems_),
      binder_(app_, std::move(resources), watchers_, problems_),
      values_(app_, table),
      rules_(app_, values_, actions_),
      alerts_(binder_, scene_, values_, actions_) {
  add_telltales(definition, app_);
}

Result<> Engine::compile(bool thorough) {
  SL_TRY_ASSIGN(root_, binder_.add_scope(app_.design.root, nullptr));
  size_ = size_asked_for(app_.design).value_or(root_->catalog().entries().front().size);
  if (!(std::min(size_.width, size_.height) * fixed_scale().value_or(1) >= 1 &&
        std::max(size_.width, size_.height) * fixed_scale().value_or(1) <=
            render::kMaxTargetSide)) {
    return fail("{}: the root is {} by {}; each side must be from 1 to {}, which 'size' can set",
                app_.design.origin, size_.width, size_.height, render::kMaxTargetSide);
  }
  if (app_.ignition) watchers_.read(nullptr, *app_.ignition, {signals::ValueType::Boolean});
  values_.watch(watchers_, problems_);
  rules_.compile(watchers_, problems_);
  if (!definition_.reduce) warn_of_unanswered_actions(app_);
  check_chimes(app_, problems_);
  watch_inputs();
  bind_theme(binder_, scene_);
  for (const BindingSpec& binding : app_.bindings) binder_.bind(binding, *root_);
  fields_ = bind_model_fields(definition_, binder_, *root_);
  alerts_.compile(*root_, size_);
  surfaces_.compile(*root_, thorough);
  findings_ = binder_.finish(thorough);
  for (const std::string& missing : findings_.missing_assets)
    problems_.add(app_.path, "{}", missing);
  if (thorough) {
    problems_.note(app_.path, binder_.resources().images->check_expected());
    for (const std::string& warning : findings_.warnings) log_warning("{}: {}", app_.path, warning);
    for (const std::string& unbound : findings_.unbound) problems_.add(app_.path, "{}", unbound);
  }
  SL_TRY(problems_.result());
  return open_view();
}

Result<> Engine::open_view() {
  SL_TRY_ASSIGN(view_, signals::SignalView::open(table_, signals::renderer_viewer(app_.display),
                                                 watchers_.signals()));
  return {};
}

Result<bool> Engine::carry_on_in(const guard::Carryover& carryover) {
  carryover_ = carryover;
  if (!carryover.restore(watchers_.kept())) return false;
  SL_TRY(open_view());  // The earlier engine has taken the news of all changes.
  watchers_.resume();
  scene_.skip_animations();
  presenter_due_ = UpdatePolicy::now();
  return true;
}

void Engine::decode_images_ahead() {
  binder_.resources().images->decode_ahead();
}

void Engine::watch_inputs() {
  for (const auto& [place, expression, unit] : definition_.inputs) {
    const InputChanged changed{static_cast<Input>(inputs_.size()), expression};
    Watcher& watcher = watchers_.add();
    inputs_.push_back(&watchers_.read(&watcher, {place, expression}, {.unit = unit}));
    on_change(watcher, [this, changed] { post(changed); });
  }
}

int Engine::width() const {
  return static_cast<int>(std::lround(size_.width * fixed_scale().value_or(1)));
}

int Engine::height() const {
  return static_cast<int>(std::lround(size_.height * fixed_scale().value_or(1)));
}

void Engine::fit(int target_width, int target_height) {
  target_size_ = {target_width, target_height};
  if (const auto fixed = fixed_scale()) {
    output_ = Transform::scale(*fixed, *fixed);
    return scene_.set_output(output_, Size{static_cast<float>(target_width) / *fixed,
                                           static_cast<float>(target_height) / *fixed});
  }
  const float scale = std::min(static_cast<float>(target_width) / static_cast<float>(width()),
                               static_cast<float>(target_height) / static_cast<float>(height()));
  const auto margin = [&](int outer, int inner) {
    return std::round((static_cast<float>(outer) - static_cast<float>(inner) * scale) / 2);
  };
  output_ = Transform::translate({margin(target_width, width()), margin(target_height, height())}) *
            Transform::scale(scale, scale);
  scene_.set_output(output_, size_asked_for(app_.design));
}

signals::Value Engine::value(Input input) const {
  return inputs_.at(static_cast<std::size_t>(input))->value;
}

Result<> Engine::set(std::string_view name, const signals::Value& value) {
  return values_.set(name, value, now_);
}

void Engine::post(Action action) {
  if (witness_) witness_->note_action(action);
  actions_.push_back(std::move(action));
}

std::span<const signals::SignalId> Engine::read_signals(Instant read) {
  if (witness_) witness_->before_reading();
  const auto changed = view_->update(read);
  if (witness_) witness_->after_reading(changed, view_->values());
  return changed;
}

void Engine::note_arrivals(std::span<const signals::SignalId> changed) {
  input_times_ = {};
  Duration ages{};
  int count = 0;
  for (const signals::SignalId id : changed) {
    if (!(*view_)[id].has_data) continue;
    const Instant arrival = view_->arrival(id);
    input_times_.earliest = std::min(input_times_.earliest.value_or(arrival), arrival);
    ages += now_ - arrival;
    ++count;
  }
  if (count > 0) input_times_.mean = now_ - ages / count;
}

void Engine::settle(Instant read) {
  watchers_.run(view_->values(), now_);
  // Only the alert count and integrals are written by watchers, and neither does so twice.
  for (int round = 0; round < 4 && values_.take_written(); ++round) {
    watchers_.wake_readers(read_signals(read));
    watchers_.run(view_->values(), now_);
  }
}

void Engine::reduce(const Action& action) {
  const Instant began = monotonic_now();
  try {
    for (Effect& effect :
         definition_.reduce ? definition_.reduce(action, *this) : reduce_by_default(action)) {
      // A C++ reducer's state is not carried over, so to it an old value is news.
      const bool is_repeat = watchers_.resuming() && std::holds_alternative<InputChanged>(action) &&
                             std::holds_alternative<Chime>(effect);
      if (!is_repeat) effects_.push_back(std::move(effect));
    }
  } catch (...) {
    log_error("the reducer threw on the action '{}': {}", name_of(action),
              current_exception_text());
  }
  const Duration taken = monotonic_now() - began;
  if (taken >= kSlowReducer) {
    log_warning("the reducer took {:.0f} ms over the action '{}'", 1000 * to_seconds(taken),
                name_of(action));
  }
  presenter_due_ = UpdatePolicy::now();
}

Result<> Engine::present() {
  if (presenter_due_.due > now_) return {};
  try {
    presenter_due_ = definition_.present ? definition_.present(*this) : UpdatePolicy::idle();
  } catch (...) {
    return fail("the presenter threw: {}", current_exception_text());
  }
  for (FieldCopier& copy : fields_) SL_TRY(copy());
  return {};
}

Result<bool> Engine::resolve(displaylist::Patch& patch) {
  surfaces_.latch(now_);
  root_->flush(scene_);
  bool animating = scene_.resolve(now_, patch);
  SL_TRY_ASSIGN(const bool withdrew, alerts_.keep_clear_of_vital_nodes(output_));
  SL_TRY_ASSIGN(const bool darkened, surfaces_.keep_clear_of_vital_nodes());
  if (darkened) root_->flush(scene_);
  if (withdrew || darkened) animating = scene_.resolve(now_, patch);
  surfaces_.attach_frames(patch);
  for (const scene::Problem& problem : scene_.take_problems()) log_warning("{}", problem.message);
  return animating;
}

Result<UpdatePolicy> Engine::pass(Instant read, Instant shown, displaylist::Patch& patch) {
  now_ = std::max(now_, shown);
  const bool resumed = watchers_.resuming();
  if (witness_) witness_->begin_pass(read, now_, target_size_[0], target_size_[1]);
  const auto changed = read_signals(read);
  note_arrivals(changed);
  watchers_.wake_readers(changed);
  watchers_.wake_due(now_);
  settle(read);
  for (int count = 0; count < kMostActionsInPass && !actions_.empty(); ++count) {
    const Action action = std::move(actions_.front());
    actions_.pop_front();
    reduce(action);
    settle(read);
  }
  watchers_.finish_resuming();
  if (carryover_) carryover_->save(watchers_.kept());
  SL_TRY(present());
  SL_TRY_ASSIGN(const bool animating, resolve(patch));
  const UpdatePolicy lamps =
      reporter_ ? reporter_->report({read, patch, animating, target_size_[0], target_size_[1]})
                : UpdatePolicy::idle();
  const bool settled = !animating && actions_.empty();
  if (witness_) witness_->end_pass(*this, {view_->values(), resumed, settled});
  if (!settled) return UpdatePolicy::now();
  return watchers_.policy() | presenter_due_ | surfaces_.policy() | lamps;
}

}  // namespace steadylight::app
