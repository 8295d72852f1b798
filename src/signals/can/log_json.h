#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "signals/can/j1939.h"
#include "signals/replay/candump.h"

namespace steadylight::signals {

/// Writes every signal of a frame as JSON, for `can decode`.
class LogJsonWriter {
 public:
  /// Borrows the database. With `j1939`, every message with a 29-bit id is taken as J1939.
  LogJsonWriter(const Database& database, bool j1939);

  /// Appends one line, or none if the DBC does not have the frame's message.
  void append(const LogLine& line, std::string& json) const;

 private:
  struct Key {
    const DbcSignal* signal = nullptr;
    std::string text;
    ReservedCodes reserved;
  };

  struct Layout {
    const DbcMessage* message = nullptr;
    std::string name;
    std::vector<Key> keys;
  };

  const Layout* find(std::uint32_t id) const;

  std::vector<Layout> layouts_;
  std::unordered_map<std::uint32_t, std::size_t> by_id_;
  std::unordered_map<std::uint32_t, std::vector<std::size_t>> by_group_;
};

}  // namespace steadylight::signals
