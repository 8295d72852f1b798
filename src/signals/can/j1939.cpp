#include "signals/can/j1939.h"

#include <algorithm>

#include "signals/text/words.h"

namespace steadylight::signals {
namespace {

/// Below this PDU format, the next byte is a destination and no part of the group's number.
constexpr std::uint32_t kFirstBroadcastFormat = 240;
/// DBC files write this address, or the global one above it, for "any node".
constexpr std::uint32_t kNullAddress = 0xFE;
constexpr std::uint32_t kDestinationMask = 0xFF00;

bool has_own_meaning(const std::vector<Label>& labels, std::uint64_t code) {
  return std::any_of(labels.begin(), labels.end(), [&](const Label& label) {
    return label.value == static_cast<double>(code) &&
           !mentions(label.text, "err|fault|fehler|fail|invalid|reserv|avail|defined|specific");
  });
}

}  // namespace

IdFilter group_filter(std::uint32_t id, std::optional<int> sender) {
  const bool broadcast = (id >> 16 & 0xFF) >= kFirstBroadcastFormat;
  const std::uint32_t group = kExtendedFlag | (broadcast ? 0x3FFFF00 : 0x3FF0000);
  return {(id & group) | sender.value_or(0), group | (sender ? 0xFF : 0)};
}

IdFilter listed_filter(const DbcMessage& message, std::optional<int> sender) {
  const auto tells_apart = [&](int shift) {
    return (message.varying_id_bits >> shift & 0xFF) != 0 &&
           (message.id >> shift & 0xFF) < kNullAddress;
  };
  if (!sender && tells_apart(0)) sender = sender_of(message.id);
  const IdFilter filter = group_filter(message.id, sender);
  if (!tells_apart(8)) return filter;
  return {filter.id | (message.id & kDestinationMask), filter.mask | kDestinationMask};
}

ReservedCodes::ReservedCodes(const Field& field, const std::vector<Label>& labels) {
  const int length = field.length;
  if (field.encoding != Encoding::Unsigned || length == 1) return;
  const std::uint64_t all_ones = UINT64_MAX >> (64 - length);
  if (length >= 8 && length % 4 == 0) {
    last_valid_ = (std::uint64_t{0xFB} << (length - 8)) - 1;
  } else {
    last_valid_ = all_ones - (length == 10 ? 5 : 2);
  }
  // A parameter may define the first such code: 251 is the gear Park, and 2 a lamp that blinks.
  if (has_own_meaning(labels, last_valid_ + 1)) ++last_valid_;
}

}  // namespace steadylight::signals
