#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "steadylight/base/clock.h"

// When a lamp is lit, as data, so that any process can work it out from the signals.
namespace steadylight::guard {

/// With no data a warning lights, and an indicator goes dark.
enum class TelltaleKind : std::uint8_t { Warning, Indicator };

struct TelltaleRule {
  TelltaleKind kind = TelltaleKind::Warning;
  /// An expression over signals.
  std::string lit;
  /// One lit half and one dark half. Zero is a steady light.
  Duration blink_period{};
  /// If given, the lamp blinks only while this expression holds.
  std::string blink_when;
  /// Whether the bulb check lights it. By default it lights the warnings.
  std::optional<bool> bulb_check;
  /// Whether the telltale monitor compares it with the pixels on display.
  bool monitor = true;
};

struct BulbCheck {
  /// The check starts when this expression becomes true. Without it, when the app starts.
  std::string ignition;
  /// Zero is no check.
  Duration length{};
};

}  // namespace steadylight::guard
