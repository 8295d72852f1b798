#pragma once

#include <optional>

#include "signals/can/frame.h"
#include "signals/dbc/database.h"

namespace steadylight::signals {

constexpr std::uint8_t sender_of(std::uint32_t id) {
  return id & 0xFF;
}

/// Passes the parameter group of `id` at any priority and to any destination, and from any
/// sender unless one is given.
IdFilter group_filter(std::uint32_t id, std::optional<int> sender = std::nullopt);

/// Passes the group of `message`, from its own sender and to its own destination where the DBC
/// lists the group for several. A `sender` that is given comes first.
IdFilter listed_filter(const DbcMessage& message, std::optional<int> sender = std::nullopt);

/// The codes of a J1939 signal that stand for "error", "reserved" and "not available".
class ReservedCodes {
 public:
  /// None.
  ReservedCodes() = default;
  ReservedCodes(const Field& field, const std::vector<Label>& labels);

  bool contains(std::uint64_t bits) const { return bits > last_valid_; }

 private:
  std::uint64_t last_valid_ = UINT64_MAX;
};

}  // namespace steadylight::signals
