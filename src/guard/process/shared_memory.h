#pragma once

#include <memory>
#include <new>

#include "steadylight/base/result.h"

namespace steadylight::guard {

/// Zeroed memory that children share. Pages cost nothing until they are touched.
Result<std::shared_ptr<void>> map_shared(std::size_t bytes);

/// An object that children share. Its destructor never runs.
template <typename T, typename... Args>
Result<std::shared_ptr<T>> make_shared_with_children(Args... args) {
  SL_TRY_ASSIGN(const auto memory, map_shared(sizeof(T)));
  return std::shared_ptr<T>(memory, new (memory.get()) T(args...));
}

}  // namespace steadylight::guard
