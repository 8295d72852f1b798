#pragma once

#include "steadylight/buffers/fault.h"

namespace steadylight::buffers {

/// Gives a plain Result's error a code.
template <typename T>
Outcome<T> with_code(Code code, Result<T> result) {
  if (!result) return refuse_with(code, std::move(result.error().message));
  return std::move(*result);
}

}  // namespace steadylight::buffers
