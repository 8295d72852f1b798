#pragma once

#include <string_view>

namespace steadylight::signals {

/// Whether find_conversion() knows what this unit measures.
bool is_known_unit(std::string_view unit);

/// Whether `unit` is empty, or one of the ways in which DBC files say that there is none.
bool means_no_unit(std::string_view unit);

}  // namespace steadylight::signals
