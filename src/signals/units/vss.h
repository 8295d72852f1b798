#pragma once

#include <string_view>

namespace steadylight::signals {

/// The unit that COVESA VSS 4 gives a name. Empty unless it is one of those that a cluster shows.
std::string_view vss_unit(std::string_view name);

}  // namespace steadylight::signals
