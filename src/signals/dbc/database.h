#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "steadylight/base/clock.h"
#include "steadylight/base/result.h"
#include "steadylight/signals/value.h"

namespace steadylight::signals {

enum class Encoding : std::uint8_t { Unsigned, Signed, Float, Double };

/// Where a signal's bits are in a frame.
struct Field {
  /// As a DBC counts: the lowest bit if little-endian, else the highest.
  std::uint16_t start = 0;
  std::uint8_t length = 1;
  bool big_endian = false;
  Encoding encoding = Encoding::Unsigned;

  /// How long a frame must be to hold it whole.
  std::uint32_t end_byte() const { return ((big_endian ? start ^ 7U : start) + length + 7U) / 8; }
};

struct RawRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

struct DbcSignal {
  std::string name;
  std::string long_name;  ///< Where the DBC's editor had to shorten `name`.
  Field field;
  double factor = 1;
  double offset = 0;
  std::string unit;
  std::vector<Label> labels;  ///< By raw value.

  bool is_multiplexer = false;
  bool has_bare_mark = false;  ///< An "m" with no number.
  /// It is in a frame only while its multiplexer is, with one of these values. Empty: always.
  std::vector<RawRange> selectors;
  std::optional<std::size_t> multiplexer;

  int line = 0;
  /// Why it cannot be decoded, with the place. Empty if it can.
  std::string fault;
};

struct DbcMessage {
  std::string name;
  std::string long_name;
  std::uint32_t id = 0;  ///< As in a Frame.
  std::optional<Duration> cycle;
  bool j1939 = false;
  /// The bits in which the ids that the DBC lists for its J1939 parameter group differ.
  std::uint32_t varying_id_bits = 0;
  std::vector<DbcSignal> signals;
  std::string fault;
};

struct Database {
  std::vector<DbcMessage> messages;
  /// Every broken line, with its place. Each spoils only what it defines.
  std::vector<std::string> faults;
};

/// Fails only if `text` is no DBC at all, or is past a limit. `path` is for messages.
Result<Database> parse_dbc(std::string_view text, const std::string& path);
Result<Database> load_dbc(const std::string& path);

template <typename Named>
const std::string& full_name(const Named& named) {
  return named.long_name.empty() ? named.name : named.long_name;
}

}  // namespace steadylight::signals
