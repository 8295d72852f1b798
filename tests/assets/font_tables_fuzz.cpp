#include <sys/mman.h>

#include <string>

#include "assets/font/font_tables.h"
#include "base/check.h"
#include "base/file.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace steadylight;
  using assets::hb;
  static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("font", 0));
  SL_CHECK(write_file(path, {data, size}));
  const auto tables = assets::FontTables::open(path);
  for (unsigned index = 0; tables && index < tables->face_count(); ++index) {
    if (tables->has(index, "head")) hb().hb_face_get_upem(tables->face(index).get());
  }
  return 0;
}
