// The input is the body of a record, so that the checksum does not turn every change away.

#include "app/record/record_json.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::app;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  std::ignore = read_fault_record(input);
  if (const auto record = read_fault_record(seal_fault_record(input))) record_json_lines(*record);
  return 0;
}
