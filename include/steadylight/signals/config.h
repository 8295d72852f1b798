#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/signals/value.h"

namespace steadylight::signals {

/// The timeout of an event signal.
inline constexpr Duration kNeverStale = Duration::max();

/// A `[[source]]`, with either `replay` or `can`. docs/signals.md describes each key.
struct SourceConfig {
  std::string place;  ///< Starts each error about this entry: "app.toml:12".
  std::string name;
  std::string replay;  ///< Paths are opened as they stand.
  std::string can;
  std::string dbc;
  std::string interface;  ///< Replays only this bus of a candump log.
  double speed = 1;
  bool loop = false;
  std::optional<bool> j1939;  ///< By default, what the DBC says of each message.
  std::optional<int> source_address;
};

/// A `[signals."NAME"]`.
struct SignalConfig {
  std::string place;
  std::string name;
  std::string from;    ///< "Message.Signal". Without it a CSV, the socket or the app feeds it.
  std::string source;  ///< The name of the only source that may feed it.
  std::string unit;    ///< Of what is fed, after `scale` and `offset`. Replaces the DBC's.
  double scale = 1;
  double offset = 0;
  std::optional<ValueType> type;
  std::optional<Duration> timeout;
  /// Raw values or labels. By default, the labels that say so, such as "SNA".
  std::optional<std::vector<std::variant<double, std::string>>> not_available;
  std::string alive_counter;  ///< A signal of the same message.
  std::optional<int> source_address;
  std::vector<Label> labels;  ///< By raw value. Replaces the DBC's value table.
  bool allow_set = false;     ///< The socket may set it although a live bus feeds it.
  bool set_by_app = false;    ///< Only SignalTable::set writes it, and it never goes stale.
};

struct SignalsConfig {
  std::vector<SourceConfig> sources;
  std::vector<SignalConfig> signals;
};

}  // namespace steadylight::signals
