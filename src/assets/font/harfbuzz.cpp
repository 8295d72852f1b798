#include "assets/font/harfbuzz.h"

namespace steadylight::assets {

Result<const HarfBuzz*> load_harfbuzz() {
  return load_library<HarfBuzz>("libharfbuzz.so.0");
}

}  // namespace steadylight::assets
