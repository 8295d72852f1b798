#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

namespace steadylight {

/// `text` with its control characters escaped, so that it can neither drive a terminal nor start
/// a line of its own.
std::string printable(std::string_view text);

/// Writes one message to standard error in one call. Any thread or process may call it. Lines
/// after the first are indented, so that text from a file cannot pass for a message of ours.
void log_message(std::string_view level, std::string_view message);

template <typename... Args>
void log_info(fmt::format_string<Args...> format, Args&&... args) {
  log_message("", fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void log_warning(fmt::format_string<Args...> format, Args&&... args) {
  log_message("warning: ", fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void log_error(fmt::format_string<Args...> format, Args&&... args) {
  log_message("error: ", fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace steadylight
