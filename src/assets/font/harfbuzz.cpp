#include "assets/font/harfbuzz.h"

#include <tuple>

#include "assets/font/preload.h"

namespace steadylight::assets {

Result<const HarfBuzz*> load_harfbuzz() {
  return load_library<HarfBuzz>("libharfbuzz.so.0");
}

void preload_text_libraries() {
  std::ignore = load_harfbuzz();
}

}  // namespace steadylight::assets
