#pragma once

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace steadylight {

/// A failure that a user can act on. The message names the file, the place and the cause.
struct Error {
  std::string message;
};

template <typename T = void>
using Result = tl::expected<T, Error>;

/// Converts to any failed Result.
using Failure = tl::unexpected<Error>;

template <typename... Args>
[[nodiscard]] Failure fail(fmt::format_string<Args...> format, Args&&... args) {
  return Failure(Error{fmt::format(format, std::forward<Args>(args)...)});
}

/// "`what`: " and the text of errno.
[[nodiscard]] Failure fail_errno(std::string_view what);

}  // namespace steadylight

/// Returns the error of a failed Result from the calling function.
#define SL_TRY(...)                                              \
  do {                                                           \
    if (auto&& sl_tried = (__VA_ARGS__); !sl_tried)              \
      return ::tl::make_unexpected(std::move(sl_tried.error())); \
  } while (false)

/// `SL_TRY_ASSIGN(auto file, open(path))` takes the value, or returns the error.
#define SL_TRY_ASSIGN(target, ...) \
  SL_TRY_ASSIGN_AS(SL_JOIN(sl_result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations
#define SL_TRY_ASSIGN_AS(name, target, ...)                         \
  auto name = (__VA_ARGS__);                                        \
  if (!name) return ::tl::make_unexpected(std::move(name.error())); \
  target = std::move(*name)
// NOLINTEND(bugprone-macro-parentheses)
#define SL_JOIN(a, b) SL_JOIN_EXPANDED(a, b)
#define SL_JOIN_EXPANDED(a, b) a##b
