#include "design/dcf/message.h"

#include <protozero/pbf_reader.hpp>

#include <algorithm>

#include "design/reading.h"

namespace steadylight::design::dcf {
namespace {

using protozero::pbf_wire_type;

std::string_view next_bytes(protozero::pbf_reader& reader) {
  const protozero::data_view view = reader.get_view();
  return {view.data(), view.size()};
}

protozero::pbf_reader reader_of(std::string_view bytes) {
  return {bytes.data(), bytes.size()};
}

}  // namespace

Message::Message(std::string_view bytes) : bytes_(bytes) {
  try {
    for (protozero::pbf_reader reader = reader_of(bytes); reader.next(); reader.skip()) {
      if (reader.tag() < 64) present_ |= std::uint64_t{1} << reader.tag();
    }
  } catch (const protozero::exception& problem) {
    reject("the .dcf data is damaged ({})", problem.what());
  }
}

float Message::number(int field, float fallback) const {
  if (!has(field)) return fallback;
  protozero::pbf_reader reader = reader_of(bytes_);
  return reader.next(field, pbf_wire_type::fixed32) ? tame(reader.get_float(), fallback) : fallback;
}

std::int32_t Message::integer(int field) const {
  if (!has(field)) return 0;
  protozero::pbf_reader reader = reader_of(bytes_);
  return reader.next(field, pbf_wire_type::varint) ? reader.get_int32() : 0;
}

std::string_view Message::text(int field) const {
  if (!has(field)) return {};
  protozero::pbf_reader reader = reader_of(bytes_);
  return reader.next(field, pbf_wire_type::length_delimited) ? next_bytes(reader) : "";
}

std::vector<Message> Message::all(int field) const {
  std::vector<Message> messages;
  if (!has(field)) return messages;
  protozero::pbf_reader reader = reader_of(bytes_);
  while (reader.next(field, pbf_wire_type::length_delimited)) {
    if (messages.size() == kMaxViewNodes) reject("a list has over {} items", kMaxViewNodes);
    messages.emplace_back(next_bytes(reader));
  }
  return messages;
}

std::vector<float> Message::numbers(int field) const {
  std::vector<float> values;
  for (protozero::pbf_reader reader = reader_of(bytes_); reader.next(field);) {
    if (reader.wire_type() == pbf_wire_type::fixed32) {
      values.push_back(tame(reader.get_float()));
    } else if (reader.wire_type() == pbf_wire_type::length_delimited) {
      for (const float value : reader.get_packed_float()) values.push_back(tame(value));
    } else {
      reader.skip();
    }
  }
  return values;
}

Message take_message(std::string_view& rest) {
  const std::string_view length_bytes = rest.substr(0, protozero::max_varint_length);
  if (std::all_of(length_bytes.begin(), length_bytes.end(), [](char c) { return c & 0x80; })) {
    reject("the file is cut short or damaged: a length has no end");
  }
  const char* at = rest.data();
  const std::uint64_t length = protozero::decode_varint(&at, rest.data() + rest.size());
  rest.remove_prefix(at - rest.data());
  if (length > rest.size()) {
    reject("the file is cut short: {} bytes are missing", length - rest.size());
  }
  const Message message(rest.substr(0, length));
  rest.remove_prefix(length);
  return message;
}

}  // namespace steadylight::design::dcf
