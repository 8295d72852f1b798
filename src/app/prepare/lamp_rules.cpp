#include "app/prepare/lamp_rules.h"

#include <span>

namespace steadylight::app {
namespace {

void collect_bindings(std::span<const BindingSpec> bindings, const ComponentSpec* component,
                      std::vector<PlacedBinding>& placed) {
  for (const BindingSpec& binding : bindings) {
    placed.push_back({&binding, component});
    for (const ComponentSpec& item :
         binding.list ? *binding.list : std::span<const ComponentSpec>())
      collect_bindings(item.bindings, &item, placed);
    for (const ComponentSpec& item : binding.replace)
      collect_bindings(item.bindings, &item, placed);
  }
}

}  // namespace

void add_telltales(const Definition& definition, AppSpec& app) {
  for (const auto& [place, nodes, rule] : definition.telltales) {
    app.bindings.push_back({.node = {place, nodes.path}, .all = nodes.all, .telltale = rule});
  }
}

std::vector<PlacedBinding> all_bindings(const AppSpec& app) {
  std::vector<PlacedBinding> placed;
  collect_bindings(app.bindings, nullptr, placed);
  for (const AlertSpec& alert : app.alerts)
    collect_bindings(alert.frame.bindings, &alert.frame, placed);
  return placed;
}

std::vector<PlacedBinding> lamp_bindings(const AppSpec& app) {
  std::vector<PlacedBinding> lamps = all_bindings(app);
  std::erase_if(lamps, [](const PlacedBinding& placed) { return !placed.binding->telltale; });
  return lamps;
}

guard::BulbCheck bulb_check_of(const AppSpec& app) {
  return {app.ignition ? app.ignition->text : "", app.bulb_check};
}

guard::LampRules lamp_rules_of(const AppSpec& app) {
  guard::LampRules rules{.bulb_check = bulb_check_of(app)};
  for (const auto& [binding, component] : lamp_bindings(app)) {
    const scene::Selector& path = binding->node.path;
    rules.lamps.push_back({path.empty() ? "" : path.back(), *binding->telltale});
  }
  return rules;
}

guard::LampRules lamp_rules_of(const AppSpec& app, const Definition& definition,
                               std::size_t display) {
  AppSpec own = app_on_display(app, display);
  if (display == 0) add_telltales(definition, own);
  return lamp_rules_of(own);
}

}  // namespace steadylight::app
