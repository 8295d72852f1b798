#pragma once

#include "signals/wiring.h"

namespace steadylight::signals {

/// The route from the signal that `config.from` names in the source's DBC, less its target and
/// scaling. Empty if the DBC has no such signal; a failure if it has, but it cannot be used.
Result<std::optional<Route>> find_route(const SignalConfig& config, const SourceWiring& source);

/// Says that no DBC has `from`, with the nearest name and the line that may have held it.
Failure no_route(std::string_view from, std::span<const SourceWiring* const> sources);

/// The raw values that mean no data, given the signal's value table.
Result<std::vector<double>> unavailable_values(const SignalConfig& config,
                                               const std::vector<Label>& labels);

}  // namespace steadylight::signals
