#pragma once

namespace steadylight {

[[noreturn]] void broken_contract(const char* condition, const char* file, int line);

}  // namespace steadylight

/// Stops the process on a bug, in every build type. Outside input must never make it fail.
#define SL_CHECK(condition) \
  ((condition) ? void() : ::steadylight::broken_contract(#condition, __FILE__, __LINE__))
