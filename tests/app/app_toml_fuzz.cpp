#include <cstdint>

#include "app/bind/text_format.h"
#include "app/spec/app_spec.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::ignore = app::parse_app(text, "app.toml");
  const std::array strings{app::Named<std::string>{"a", std::string(text.substr(size / 2))}};
  for (const auto& piece :
       app::parse_text_template(text, strings).value_or(std::vector<app::TextPiece>())) {
    std::string shown;
    app::append_value(shown, signals::Value::of(-0.04), false, piece.format, {});
  }
  return 0;
}
