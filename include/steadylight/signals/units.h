#pragma once

#include <string_view>

#include "steadylight/base/result.h"

namespace steadylight::signals {

/// Takes a number from one unit to another.
struct Conversion {
  double scale = 1;
  double offset = 0;
  bool reciprocal = false;  ///< As from l/100km to mpg. Zero then gives infinity.

  double operator()(double number) const {
    return (reciprocal ? scale / number : scale * number) + offset;
  }
  bool operator==(const Conversion&) const = default;
};

/// Knows the spellings that DBC files use, in any letter case. Fails if the units measure different
/// things, or if they differ and one is unknown.
Result<Conversion> find_conversion(std::string_view from, std::string_view to);

}  // namespace steadylight::signals
