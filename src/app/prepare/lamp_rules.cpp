#include "app/prepare/lamp_rules.h"

#include <span>

namespace steadylight::app {
namespace {

void find_lamps(std::span<const BindingSpec> bindings, const ComponentSpec* component,
                std::vector<LampBinding>& lamps) {
  for (const BindingSpec& binding : bindings) {
    if (binding.telltale) lamps.push_back({&binding, component});
    for (const ComponentSpec& item :
         binding.list ? *binding.list : std::span<const ComponentSpec>())
      find_lamps(item.bindings, &item, lamps);
    for (const ComponentSpec& item : binding.replace) find_lamps(item.bindings, &item, lamps);
  }
}

}  // namespace

void add_telltales(const Definition& definition, AppSpec& app) {
  for (const auto& [place, nodes, rule] : definition.telltales) {
    app.bindings.push_back({.node = {place, nodes.path}, .all = nodes.all, .telltale = rule});
  }
}

std::vector<LampBinding> lamp_bindings(const AppSpec& app) {
  std::vector<LampBinding> lamps;
  find_lamps(app.bindings, nullptr, lamps);
  for (const AlertSpec& alert : app.alerts) find_lamps(alert.frame.bindings, &alert.frame, lamps);
  return lamps;
}

guard::BulbCheck bulb_check_of(const AppSpec& app) {
  return {app.ignition ? app.ignition->text : "", app.bulb_check};
}

guard::LampRules lamp_rules_of(const AppSpec& app, const Definition& definition,
                               std::size_t display) {
  AppSpec own = app_on_display(app, display);
  if (display == 0) add_telltales(definition, own);
  guard::LampRules rules{.bulb_check = bulb_check_of(app)};
  for (const LampBinding& lamp : lamp_bindings(own)) {
    const BindingSpec& binding = *lamp.binding;
    rules.lamps.push_back(
        {binding.node.path.empty() ? "" : binding.node.path.back(), *binding.telltale});
  }
  return rules;
}

}  // namespace steadylight::app
