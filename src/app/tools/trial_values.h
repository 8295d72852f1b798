#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/spec/app_spec.h"
#include "steadylight/signals/catalogue.h"

namespace steadylight::app {

/// A number, or the text of a text signal.
using TrialValue = std::variant<double, std::string>;

/// By signal, the values at which the picture may differ: those that conditions and maps name and
/// their neighbours, labels, and steps along each meter. Each signal has at least one.
std::vector<std::vector<TrialValue>> trial_values(const AppSpec& app,
                                                  const signals::Catalogue& catalogue);

}  // namespace steadylight::app
