#include <array>
#include <cstdint>

#include "assets/text/paragraph.h"
#include "base/check.h"

// Eight bytes choose the styles and the box. The rest is the text.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace steadylight::assets;
  constexpr std::size_t kOptions = 8;
  static const auto library =
      FontLibrary::open({{"/usr/share/fonts/truetype/dejavu"}, "DejaVu Sans", false}).value();
  if (size < kOptions) return 0;
  const auto style = [&](std::uint8_t bits) {
    return TextStyle{.font = library->find({.italic = bits % 2 == 0}).value(),
                     .letter_spacing = static_cast<float>(bits % 5) - 2,
                     .text_case = static_cast<TextCase>(bits % 6),
                     .decoration = static_cast<TextDecoration>(bits / 64 % 3)};
  };
  const std::array<TextSpan, 2> spans{{{data[0], style(data[1])}, {0, style(data[2])}}};
  Paragraph paragraph;
  paragraph.set({reinterpret_cast<const char*>(data) + kOptions, size - kOptions}, spans,
                {.align = static_cast<TextAlign>(data[3] % 4),
                 .max_lines = data[4] % 4,
                 .ellipsis = data[5] % 2 == 0});
  std::vector<PlacedSpan> placed;
  const steadylight::Size box{static_cast<float>(data[6]), static_cast<float>(data[7])};
  SL_CHECK(paragraph.place(box, box.width, placed).line_count > 0);
  return 0;
}
