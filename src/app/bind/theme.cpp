#include "app/bind/theme.h"

#include <algorithm>

#include "app/bind/parts.h"
#include "base/nearest_name.h"
#include "design/document.h"
#include "signals/text/words.h"

namespace steadylight::app {
namespace {

/// `make_apply(outcomes)` gives what is called with each new pick. With no data, the look stays.
template <typename MakeApply>
void follow_choice(Binder& binder, const ChoiceSpec& spec, std::span<const std::string> allowed,
                   const MakeApply& make_apply) {
  Watcher& watcher = binder.watchers().add();
  const Choice choice(spec, {binder.watchers(), binder.problems(), watcher}, allowed);
  on_change(watcher, [choice, apply = make_apply(choice.outcomes()),
                      &last = binder.watchers().kept().make(SIZE_MAX)] {
    last = choice.pick().value_or(last);
    if (last < choice.outcomes().size()) apply(last);
  });
}

Result<scene::VariableValue> parse_variable(const std::string& text) {
  if (const auto number = signals::parse_number(text)) return static_cast<float>(*number);
  SL_TRY_ASSIGN(const Color color, parse_color(text));
  return color;
}

void bind_mode(Binder& binder, scene::Scene& scene, const Named<ChoiceSpec>& mode) {
  const design::Variables& variables = binder.resources().document->variables();
  const auto id = binder.problems().take(mode.value.origin, variables.collection_id(mode.name));
  if (!id) return;
  std::vector<std::string> modes;
  for (const auto& entry : variables.collections.at(*id).modes) modes.push_back(entry.first);
  follow_choice(binder, mode.value, modes, [&](const std::vector<std::string>& outcomes) {
    return [&scene, &mode, outcomes](std::size_t picked) {
      scene.set_mode(mode.name, outcomes[picked]);
    };
  });
}

void bind_variable(Binder& binder, scene::Scene& scene, const Named<ChoiceSpec>& variable) {
  std::vector<std::string> names;
  for (const auto& [id, known] : binder.resources().document->variables().variables) {
    names.insert(names.end(), {known.name, id});
  }
  // A REST file alone has only the ids that its nodes refer to.
  if (!names.empty() && !variable.name.starts_with("VariableID:") &&
      std::ranges::find(names, variable.name) == names.end()) {
    binder.problems().add(variable.value.origin, "the design has no variable '{}'{}", variable.name,
                          nearest_name_hint(variable.name, names));
  }
  follow_choice(binder, variable.value, {}, [&](const std::vector<std::string>& outcomes) {
    std::vector<scene::VariableValue> values;
    values.reserve(outcomes.size());
    for (const std::string& text : outcomes) {
      values.push_back(
          binder.problems().take(variable.value.origin, parse_variable(text)).value_or(0.0F));
    }
    return [&scene, &variable, values](std::size_t picked) {
      scene.set_variable(variable.name, values[picked]);
    };
  });
}

void bind_collection(Binder& binder, scene::Scene& scene, const ChoiceSpec& collection) {
  std::vector<std::string> names;
  for (const auto& entry : binder.resources().document->variables().collections) {
    names.push_back(entry.second.name);
  }
  if (names.empty()) binder.problems().add(collection.origin, "the design has no collections");
  follow_choice(binder, collection, names, [&](const std::vector<std::string>& outcomes) {
    return [&scene, outcomes](std::size_t picked) { scene.set_collection(outcomes[picked]); };
  });
}

}  // namespace

void bind_theme(Binder& binder, scene::Scene& scene) {
  const AppSpec& app = binder.app();
  for (const auto& mode : app.modes) bind_mode(binder, scene, mode);
  for (const auto& variable : app.variables) bind_variable(binder, scene, variable);
  if (app.design.collection) bind_collection(binder, scene, *app.design.collection);
}

}  // namespace steadylight::app
