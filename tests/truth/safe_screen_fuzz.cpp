#include "guard/safe/painter.h"

// The input is the file's body, since a fuzzer cannot find its checksum.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  std::ignore = guard::read_safe_screen(bytes, "fuzz");
  auto screen = guard::read_safe_screen(guard::seal_safe_screen(bytes), "fuzz");
  if (!screen) return 0;
  signals::Catalogue catalogue;
  for (const signals::SignalConfig& signal : screen->signals.signals) {
    if (!catalogue.find(signal.name)) catalogue.add({.name = signal.name, .unit = signal.unit});
  }
  auto painter = guard::SafePainter::create(std::move(screen->displays[0]), catalogue, nullptr);
  if (!painter) return 0;
  Pixmap picture(96, 40);
  for (const signals::Value value : {signals::Value(), signals::Value::of(1)}) {
    painter->update(std::vector(catalogue.size(), value), Instant());
    painter->paint(picture.view());
  }
  return 0;
}
