#include "buffers/explain/explanation.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::buffers;
  const auto file = parse_tree_file({reinterpret_cast<const char*>(data), size});
  if (!file) return 0;
  const Explanation explanation = explain(*file, Attempts::Keep);
  explanation_json(*file, explanation);
  explanation_text(*file, explanation);
  return 0;
}
