#include "signals/replay/candump.h"
#include "signals/replay/csv.h"

/// Reads the input both as a CSV and as a candump log.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::signals;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  (void)survey_csv(Lines("fuzz.csv", text));
  Lines lines("fuzz.log", text);
  for (auto line = lines.next(); line && !line->empty(); line = lines.next())
    (void)parse_log_line(*line);
  return 0;
}
