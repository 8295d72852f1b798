#include "scene/tree/scope.h"

namespace steadylight::scene {
namespace {

constexpr std::string_view kAppCollection = "steadylight:app";

void define_variable(design::Variables& all, const std::string& name, const VariableValue& given) {
  const auto value =
      std::visit([](const auto& held) { return design::VariableValue(held); }, given);
  const std::string collection(kAppCollection);
  all.collections[collection].default_mode = collection;
  const auto define = [&](design::Variable& variable) {
    variable.collection = collection;
    variable.values = {{collection, value}};
  };
  for (auto& [id, variable] : all.variables) {
    if (variable.name == name) define(variable);
  }
  define(all.variables[name]);
}

/// A name that the design lacks has no effect.
design::Modes known_modes(const design::Variables& variables, const ByName<std::string>& names) {
  design::Modes modes;
  for (const auto& choice : names) {
    if (auto found = variables.modes_by_name({choice})) modes.merge(*found);
  }
  return modes;
}

}  // namespace

Stale staleness(const NodeSettings& before, const NodeSettings& after) {
  if (before == after) return Stale::No;
  const bool restructures = before.variant != after.variant || before.children != after.children ||
                            before.replacement != after.replacement;
  return restructures ? Stale::Structure : Stale::Content;
}

Rule& Scope::add_rule(const Selector& selector) {
  const auto [place, is_new] = rules_.try_emplace(selector, Rule{.selector = selector});
  Rule& rule = place->second;
  if (is_new && !selector.empty()) by_last_name_.emplace(rule.selector.back(), &rule);
  return rule;
}

void Scope::find_rules(std::string_view name, std::vector<Rule*>& out) const {
  const auto [first, last] = by_last_name_.equal_range(name);
  for (auto entry = first; entry != last; ++entry) out.push_back(entry->second);
}

design::VariantProperties Scope::variants() const {
  design::VariantProperties all;
  for (const Scope* scope = this; scope; scope = scope->outer_) {
    all.insert(scope->whole.variants.begin(), scope->whole.variants.end());
  }
  return all;
}

const design::VariableValue* Theme::find(const std::string& id, const design::Modes* designed) {
  if (designed && !modes) return variables->find(id, *designed, collection_id);
  const auto [entry, is_new] = found.try_emplace(id);
  if (is_new) entry->second = variables->find(id, modes ? *modes : design::Modes(), collection_id);
  return entry->second;
}

Theme& Scope::theme(const design::Variables& designed, std::uint64_t version) {
  if (outer_ && !whole.modes && !whole.collection && whole.variables.empty()) {
    return outer_->theme(designed, version);
  }
  if (std::exchange(theme_version_, version) == version) return *theme_;
  theme_ = std::make_unique<Theme>(Theme{.variables = {std::shared_ptr<void>(), &designed}});
  if (outer_) {
    const Theme& outer = outer_->theme(designed, version);
    *theme_ = {outer.variables, outer.modes, outer.collection_id};
  }
  if (whole.modes) theme_->modes = known_modes(designed, *whole.modes);
  if (whole.collection)
    theme_->collection_id = designed.collection_id(*whole.collection).value_or("");
  if (!whole.variables.empty()) {
    auto variables = std::make_shared<design::Variables>(*theme_->variables);
    for (const auto& [name, value] : whole.variables) define_variable(*variables, name, value);
    theme_->variables = std::move(variables);
  }
  return *theme_;
}

}  // namespace steadylight::scene
