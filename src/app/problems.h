#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "steadylight/base/result.h"

namespace steadylight::app {

/// Gathers all that is wrong with an app, so that one run shows every mistake.
class Problems {
 public:
  /// `origin` is a place such as "app.toml:12". A message that is there already is left out.
  template <typename... Args>
  void add(std::string_view origin, fmt::format_string<Args...> format, Args&&... args) {
    add_message(origin, fmt::format(format, std::forward<Args>(args)...));
  }

  /// The value, or nothing after adding the error.
  template <typename T>
  std::optional<T> take(std::string_view origin, Result<T> result) {
    if (result) return std::move(*result);
    add_message(origin, result.error().message);
    return std::nullopt;
  }

  /// Adds the error, if there is one.
  void note(std::string_view origin, const Result<>& result) {
    if (!result) add_message(origin, result.error().message);
  }

  bool empty() const { return messages_.empty(); }
  /// Fails with one line for each problem.
  Result<> result() const;

 private:
  void add_message(std::string_view origin, const std::string& message);

  std::vector<std::string> messages_;
};

}  // namespace steadylight::app
