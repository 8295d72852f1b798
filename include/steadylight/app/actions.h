#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// What goes into a reducer, and what comes out.
namespace steadylight::app {

/// An expression over signals that a C++ app reads. App::input() makes one.
enum class Input : std::uint32_t {};

/// From a window or an evdev device.
struct KeyPressed {
  /// Linux's name in lower case and without "KEY_": "enter", "up", "a".
  std::string key;
};

/// An input has a new value, or has lost its data.
struct InputChanged {
  Input input{};
  std::string_view expression;
};

/// The `when` of one or more `[[on]]` rules has become true.
struct RuleMet {
  std::string_view expression;
};

/// An alert has come on screen for the first time since its condition became true.
struct AlertShown {
  std::size_t alert = 0;
  std::string_view name;
};

/// The app's own, from C++ or from a rule's `send`.
struct AppAction {
  std::string name;
  std::any data;
};

using Action = std::variant<KeyPressed, InputChanged, RuleMet, AlertShown, AppAction>;

/// For messages: "key enter", or an AppAction's name.
std::string name_of(const Action& action);

struct Chime {
  std::string name;
};

struct AppEffect {
  std::string name;
  std::any data;
};

using Effect = std::variant<Chime, AppEffect>;
using Effects = std::vector<Effect>;

}  // namespace steadylight::app
