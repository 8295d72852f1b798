#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <type_traits>

#include "steadylight/base/result.h"

namespace steadylight::test {

/// The value. An error is thrown, which ends the test with its message.
template <typename T, typename E>
T must(tl::expected<T, E> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <typename T>
testing::AssertionResult fails_with(const Result<T>& result, std::string_view words) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const std::string& message = result.error().message;
  return testing::AssertionResult(message.find(words) != std::string::npos) << message;
}

/// Polls until `holds`, for long enough that a loaded machine or a VM does not fail.
bool eventually(const std::function<bool()>& holds);

}  // namespace steadylight::test
