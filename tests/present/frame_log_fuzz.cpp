#include <cstdint>

#include "present/log/frame_summary.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::present;
  const auto tables = read_frame_tables({reinterpret_cast<const char*>(data), size}, "log");
  if (!tables) return 0;
  for (const FrameTable& table : *tables) summarize_frames(table);
  plot_frames(*tables);
  return 0;
}
