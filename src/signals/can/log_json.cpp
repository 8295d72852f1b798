#include "signals/can/log_json.h"

#include <charconv>

#include "base/json_text.h"
#include "signals/dbc/decode.h"

namespace steadylight::signals {
namespace {

template <typename Number>
void append_number(Number number, std::string& json) {
  std::array<char, 32> digits;
  json.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

/// Exact, where a double would lose the last digits of a time since 1970.
void append_seconds(Duration time, std::string& json) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  if (time < Duration(0)) json += '-';
  const std::int64_t count = std::abs(time.count());
  append_number(count / kSecond, json);
  const std::size_t point = json.size();
  append_number(kSecond + count % kSecond, json);
  json[point] = '.';
  json.resize(std::max(json.find_last_not_of('0'), point + 1) + 1);
}

void append_value(const DbcSignal& signal, std::uint64_t bits, std::string& json) {
  const double value = physical_value(signal, raw_value(signal.field, bits));
  if (signal.field.encoding == Encoding::Unsigned && signal.factor == 1 && signal.offset == 0) {
    append_number(bits, json);
  } else if (std::isfinite(value)) {
    append_number(value + 0.0, json);
  } else {
    json += "null";
  }
}

}  // namespace

LogJsonWriter::LogJsonWriter(const Database& database, bool j1939) {
  for (const DbcMessage& message : database.messages) {
    if (!message.fault.empty()) continue;
    const bool grouped = (message.id & kExtendedFlag) != 0 && (j1939 || message.j1939);
    by_id_.emplace(message.id, layouts_.size());
    if (grouped) by_group_[group_filter(message.id).id].push_back(layouts_.size());
    Layout& layout = layouts_.emplace_back(Layout{&message, json_string(full_name(message))});
    for (const DbcSignal& signal : message.signals)
      if (signal.fault.empty())
        layout.keys.push_back(
            {&signal, json_string(full_name(signal)) + ": ",
             grouped ? ReservedCodes(signal.field, signal.labels) : ReservedCodes()});
  }
}

const LogJsonWriter::Layout* LogJsonWriter::find(std::uint32_t id) const {
  if (const auto exact = by_id_.find(id); exact != by_id_.end()) return &layouts_[exact->second];
  const auto group = by_group_.find(group_filter(id).id);
  if (group == by_group_.end()) return nullptr;
  const Layout* closest = nullptr;
  std::uint32_t closest_mask = 0;
  for (const std::size_t index : group->second) {
    const IdFilter filter = listed_filter(*layouts_[index].message);
    if (!filter.passes(id) || filter.mask <= closest_mask) continue;
    closest = &layouts_[index];
    closest_mask = filter.mask;
  }
  return closest;
}

void LogJsonWriter::append(const LogLine& line, std::string& json) const {
  const Layout* layout = line.has_data ? find(line.frame.id) : nullptr;
  if (layout == nullptr) return;
  json += "{\"time\": ";
  if (line.time) {
    append_seconds(*line.time, json);
  } else {
    json += "null";
  }
  json += ", \"id\": ";
  append_number(line.frame.id & kExtendedIdMask, json);
  json.append(", \"message\": ").append(layout->name).append(", \"signals\": {");
  std::string_view separator;
  for (const Key& key : layout->keys) {
    if (!is_in_frame(*layout->message, *key.signal, line.frame)) continue;
    json.append(std::exchange(separator, ", ")).append(key.text);
    const std::uint64_t bits = bits_of(key.signal->field, line.frame);
    if (key.reserved.contains(bits)) {
      json += "null";
    } else {
      append_value(*key.signal, bits, json);
    }
  }
  json += "}}\n";
}

}  // namespace steadylight::signals
