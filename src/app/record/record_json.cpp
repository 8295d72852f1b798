#include "app/record/record_json.h"

#include "base/json_text.h"

namespace steadylight::app {
namespace {

template <typename Items, typename Describe>
std::string json_items(const Items& items, const Describe& describe) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + describe(item);
  return text;
}

std::string seconds_from_fault(const RecordHeader& header, Instant time) {
  return fmt::format("{:.6f}", to_seconds(time - header.time));
}

std::string signal_members(const RecordHeader& header, const std::vector<RecordedSignal>& signals) {
  return json_items(signals, [&](const RecordedSignal& signal) {
    std::string value = "null";
    if (signal.number) value = fmt::format("{}", *signal.number);
    if (signal.text) value = json_string(*signal.text);
    return json_string(header.signal_names[index_of(signal.id)]) + ": " + value;
  });
}

std::string fault_line(const RecordHeader& header) {
  const auto file = [](const FileHash& hashed) {
    return fmt::format(R"({{"name": {}, "hash": {}}})", json_string(hashed.name),
                       hashed.hash ? fmt::format("\"{:016x}\"", *hashed.hash) : "null");
  };
  return fmt::format(
      R"({{"fault": {}, "role": {}, "unix_time": {}, "version": {}, "display": {}, "files": [{}], )"
      "\"flips\": [{}]}}\n",
      json_string(header.cause), json_string(header.role), header.unix_time,
      json_string(header.program_version), header.display + 1, json_items(header.files, file),
      json_items(header.flips, [&](Instant flip) { return seconds_from_fault(header, flip); }));
}

std::string pass_line(const RecordHeader& header, const RecordedPass& pass) {
  std::vector<RecordedSignal> latest;
  for (const RecordedPass::Reading& reading : pass.readings) {
    for (const RecordedSignal& signal : reading.signals) {
      if (reading.round > 0) std::erase_if(latest, [&](auto& old) { return old.id == signal.id; });
      latest.push_back(signal);
    }
  }
  return fmt::format(
      "{{\"read\": {}, \"due\": {}, \"signals\": {{{}}}, \"actions\": [{}]}}\n",
      seconds_from_fault(header, pass.read), seconds_from_fault(header, pass.shown),
      signal_members(header, latest),
      json_items(pass.actions, [](const Action& action) { return json_string(name_of(action)); }));
}

}  // namespace

std::string record_json_lines(const FaultRecord& record) {
  const RecordHeader& header = record.header;
  std::string text = fault_line(header);
  for (const auto& [start, passes] : record.stints) {
    text +=
        fmt::format("{{\"new_renderer\": {}, \"due\": {}, \"signals\": {{{}}}}}\n", start.begins,
                    seconds_from_fault(header, start.shown), signal_members(header, start.signals));
    for (const RecordedPass& pass : passes) text += pass_line(header, pass);
  }
  return text;
}

}  // namespace steadylight::app
