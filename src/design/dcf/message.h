#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace steadylight::design::dcf {

/// A protobuf message that is read in place. An absent field is zero or empty, and so is one of
/// another wire type. Broken bytes reject() the file.
class Message {
 public:
  Message() = default;
  explicit Message(std::string_view bytes);

  std::string_view bytes() const { return bytes_; }
  bool has(int field) const { return (present_ >> field & 1) != 0; }

  float number(int field, float fallback = 0) const;
  /// Also for enums and flags. Keeps the low 32 bits, as protobuf does.
  std::int32_t integer(int field) const;
  std::string_view text(int field) const;
  Message operator[](int field) const { return Message(text(field)); }

  /// A repeated message, or the entries of a map: field 1 is the key, and field 2 the value.
  std::vector<Message> all(int field) const;
  /// Packed or not.
  std::vector<float> numbers(int field) const;

 private:
  std::string_view bytes_;
  /// A bit for each field number, which saves the search for those that are absent.
  std::uint64_t present_ = 0;
};

/// Takes a message, with the varint length before it, from the front of `rest`.
Message take_message(std::string_view& rest);

}  // namespace steadylight::design::dcf
