#include "design/readers.h"
#include "exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace steadylight::design;
  const std::string_view bytes(data, size);
  exercise(read_dcf({bytes}));
  return 0;
}
