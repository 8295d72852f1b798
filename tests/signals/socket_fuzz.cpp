#include "signals/socket/session.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::signals;
  static const SignalPlan plan = *SignalPlan::load(
      {.signals = {{.name = "a", .labels = {{1, "D"}}}, {.name = "t", .type = ValueType::Text}}});
  Feed feed(*SignalTable::create(plan, Timing::Virtual));
  const StatusSource status = [] { return std::string("{}"); };
  Session session(feed, status);
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  session.receive(bytes.substr(0, size / 2), {});
  session.receive(bytes.substr(size / 2), {});
  feed.flush({});
  return 0;
}
