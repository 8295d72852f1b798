#include "app/logic/rules.h"

#include <algorithm>
#include <set>

#include "app/bind/parts.h"
#include "app/logic/keys.h"
#include "base/log.h"
#include "base/overloaded.h"

namespace steadylight::app {

std::string name_of(const Action& action) {
  return std::visit(
      Overloaded{
          [](const KeyPressed& key) { return "key " + key.key; },
          [](const InputChanged& input) { return fmt::format("change of {}", input.expression); },
          [](const RuleMet& rule) { return fmt::format("when {}", rule.expression); },
          [](const AlertShown& alert) { return fmt::format("alert {}", alert.name); },
          [](const AppAction& own) { return own.name; }},
      action);
}

void Rules::compile(Watchers& watchers, Problems& problems) {
  std::set<std::string_view> conditions;
  for (const RuleSpec& spec : app_.rules) {
    Rule& rule = rules_.emplace_back(Rule{&spec});
    for (const std::string& key : spec.keys) problems.take(spec.origin, key_code(key));
    if (spec.when && conditions.insert(spec.when->text).second)
      watch_condition(*spec.when, watchers);
    if (spec.only_if) {
      rule.only_if = &watchers.read(nullptr, *spec.only_if, {signals::ValueType::Boolean});
    }
    for (const auto& set : spec.set) rule.sets.push_back(compile_set(set, watchers, problems));
    for (const std::string* name : {&spec.next, &spec.previous}) {
      if (!name->empty()) problems.take(spec.origin, values_.find(*name));
    }
  }
}

const Reading* Rules::compile_set(const Named<Formula>& set, Watchers& watchers,
                                  Problems& problems) {
  const auto value = problems.take(set.value.origin, values_.find(set.name));
  if (!value) return nullptr;
  const ValueSpec& spec = **value;
  if (std::ranges::find(spec.options, set.value.text) != spec.options.end()) return nullptr;
  const Reading& as_written = watchers.read(nullptr, set.value);
  if (!as_written.expression) return nullptr;
  const bool is_text = as_written.expression->type() == signals::ValueType::Text;
  if (spec.options.empty() && is_text != spec.initial_text.has_value()) {
    problems.add(set.value.origin, "'{}' holds {}", set.name, is_text ? "a number" : "a text");
  }
  if (spec.unit.empty() || as_written.expression->unit().empty()) return &as_written;
  return &watchers.read(nullptr, set.value, {.unit = spec.unit});
}

void Rules::watch_condition(const Formula& when, Watchers& watchers) {
  Watcher& watcher = watchers.add();
  const Reading& condition = watchers.read(&watcher, when, {signals::ValueType::Boolean});
  bool& held = held_.emplace_back();
  watchers.kept().keep(held);
  on_change(watcher, [this, &when, &condition, &held] {
    if (!condition.value.has_data) return;  // A gap in the data is no new press.
    if (!std::exchange(held, condition.value.is_true()) && held) {
      actions_.emplace_back(RuleMet{when.text});
    }
  });
}

bool Rules::answers(const RuleSpec& spec, const Action& action) {
  if (const auto* pressed = std::get_if<KeyPressed>(&action)) {
    return std::ranges::any_of(
        spec.keys, [&](const std::string& key) { return plain_key_name(key) == pressed->key; });
  }
  if (const auto* own = std::get_if<AppAction>(&action)) {
    return !spec.action.empty() && own->name == spec.action;
  }
  const auto* met = std::get_if<RuleMet>(&action);
  return met && spec.when && met->expression == spec.when->text;
}

void Rules::apply(const Rule& rule, Cluster& cluster, Effects& effects) {
  const RuleSpec& spec = *rule.spec;
  const auto report = [&](const Result<>& result) {
    if (!result) log_warning("{}: {}", spec.origin, result.error().message);
  };
  for (std::size_t index = 0; index < spec.set.size(); ++index) {
    const auto& [name, formula] = spec.set[index];
    const auto value =
        rule.sets[index] ? rule.sets[index]->value : signals::Value::of_text(formula.text);
    if (value.has_data) report(cluster.set(name, value));
  }
  if (!spec.next.empty()) report(values_.step(spec.next, 1, cluster.now()));
  if (!spec.previous.empty()) report(values_.step(spec.previous, -1, cluster.now()));
  if (spec.acknowledge) cluster.acknowledge_alert();
  if (!spec.chime.empty()) effects.emplace_back(Chime{spec.chime});
  if (!spec.send.empty()) actions_.emplace_back(AppAction{spec.send});
}

Effects Rules::reduce(const Action& action, Cluster& cluster) {
  Effects effects;
  if (const auto* shown = std::get_if<AlertShown>(&action)) {
    const std::string& chime = app_.alerts.at(shown->alert).chime;
    if (!chime.empty()) effects.emplace_back(Chime{chime});
  }
  for (const Rule& rule : rules_) {
    if (answers(*rule.spec, action) && (!rule.only_if || rule.only_if->value.is_true())) {
      apply(rule, cluster, effects);
    }
  }
  return effects;
}

}  // namespace steadylight::app
