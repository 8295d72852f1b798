#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "steadylight/buffers/constraints.h"

namespace steadylight::buffers {

struct Flaw {
  std::string_view field;
  std::string reason;  ///< Follows the field's name: "is empty".
};

/// The first thing that makes `constraints` malformed, whatever the others want.
std::optional<Flaw> find_flaw(const Constraints& constraints);

}  // namespace steadylight::buffers
