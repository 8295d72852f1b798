#pragma once

#include <vector>

#include "app/spec/app_spec.h"
#include "guard/telltale.h"
#include "steadylight/app/definition.h"

namespace steadylight::app {

/// Adds the telltales that were given in C++ to the bindings.
void add_telltales(const Definition& definition, AppSpec& app);

struct PlacedBinding {
  const BindingSpec* binding = nullptr;
  /// The list item, replacement or alert that holds it. Null in the root.
  const ComponentSpec* component = nullptr;
};

/// With those in lists, replacements and alerts.
std::vector<PlacedBinding> all_bindings(const AppSpec& app);
/// Those that have a telltale rule, in the order of LampRules.
std::vector<PlacedBinding> lamp_bindings(const AppSpec& app);

guard::BulbCheck bulb_check_of(const AppSpec& app);

guard::LampRules lamp_rules_of(const AppSpec& app);
/// Those of one display. Opens no file.
guard::LampRules lamp_rules_of(const AppSpec& app, const Definition& definition,
                               std::size_t display);

}  // namespace steadylight::app
