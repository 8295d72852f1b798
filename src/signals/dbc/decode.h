#pragma once

#include <endian.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "signals/can/frame.h"
#include "signals/dbc/database.h"

namespace steadylight::signals {

/// The field must end within kMaxFrameBytes.
inline std::uint64_t bits_of(const Field& field, const Frame& frame) {
  const std::uint8_t* bytes = &frame.data[field.start / 8];
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  const std::uint64_t ninth = bytes[8];
  const int spare = 64 - field.length;
  if (field.big_endian) {
    const int skipped = 7 - field.start % 8;
    return (be64toh(word) << skipped | ninth >> (8 - skipped)) >> spare;
  }
  const int skipped = field.start % 8;
  return (le64toh(word) >> skipped | ninth << 1 << (63 - skipped)) << spare >> spare;
}

/// The number that the bits stand for, before factor and offset.
inline double raw_value(const Field& field, std::uint64_t bits) {
  const int spare = 64 - field.length;
  switch (field.encoding) {
    case Encoding::Signed:
      return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
    case Encoding::Float:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Encoding::Double:
      return std::bit_cast<double>(bits);
    default:
      return static_cast<double>(bits);
  }
}

/// People write the codes of a signed field either way: 255 or -1.
inline double raw_as_written(const Field& field, double written) {
  const double span = std::ldexp(1, field.length);
  const bool wraps = field.encoding == Encoding::Signed && written >= span / 2 && written < span;
  return wraps ? written - span : written;
}

inline double physical_value(const DbcSignal& signal, double raw) {
  return raw * signal.factor + signal.offset;
}

/// Whether the frame holds the signal whole, and each multiplexer above it selects it.
inline bool is_in_frame(const DbcMessage& message, const DbcSignal& signal, const Frame& frame) {
  if (signal.field.end_byte() > frame.size) return false;
  if (!signal.multiplexer) return true;
  const DbcSignal& multiplexer = message.signals[*signal.multiplexer];
  const std::uint64_t selector = bits_of(multiplexer.field, frame);
  return std::any_of(
             signal.selectors.begin(), signal.selectors.end(),
             [&](RawRange range) { return selector >= range.first && selector <= range.last; }) &&
         is_in_frame(message, multiplexer, frame);
}

}  // namespace steadylight::signals
