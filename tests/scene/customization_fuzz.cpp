#include <cstddef>
#include <cstdint>

#include "scene/customization_json.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::ignore =
      steadylight::scene::parse_customizations({reinterpret_cast<const char*>(data), size});
  return 0;
}
