#include <cstring>

#include "signals/can/log_json.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::signals;
  const auto database = parse_dbc({reinterpret_cast<const char*>(data), size}, "fuzz.dbc");
  if (!database) return 0;
  const LogJsonWriter writer(*database, size % 2 == 0);
  LogLine line{.has_data = true, .frame = {.size = kMaxFrameBytes}};
  std::memcpy(line.frame.data.data(), data, std::min(size, kMaxFrameBytes));
  std::string json;
  for (const DbcMessage& message : database->messages) {
    line.frame.id = message.id;
    writer.append(line, json);
  }
  return 0;
}
