#include <benchmark/benchmark.h>

#include <array>
#include <string>

#include "assets/image/decode.h"
#include "assets/image/png_writer.h"
#include "assets/text/paragraph.h"

namespace steadylight::assets {
namespace {

std::unique_ptr<FontLibrary> open_inter() {
  return FontLibrary::open({{"/usr/share/fonts/opentype/inter"}, "Inter"}).value();
}

void scan_font_folder(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(open_inter()->find({"Inter"}));
}
BENCHMARK(scan_font_folder)->Unit(benchmark::kMicrosecond);

// Counts through that many numbers: a speed's few come back, and an odometer's do not.
void change_number(benchmark::State& state) {
  const auto fonts = open_inter();
  const std::array spans{
      TextSpan{0, {.font = fonts->find({"Inter"}).value(), .features = {{{'t', 'n', 'u', 'm'}}}}}};
  Paragraph paragraph;
  paragraph.set("", spans, {.align = TextAlign::Centre});
  std::vector<PlacedSpan> placed;
  for (std::int64_t number = 0; state.KeepRunning(); ++number) {
    paragraph.set_text(std::to_string(number % state.range(0)));
    benchmark::DoNotOptimize(paragraph.place({kUnlimited, kUnlimited}, 200, placed));
  }
}
BENCHMARK(change_number)->Arg(240)->Arg(1'000'000);

void wrap_sentences(benchmark::State& state) {
  const auto fonts = open_inter();
  const std::array spans{TextSpan{0, {.font = fonts->find({"Inter"}).value()}}};
  std::string text;
  for (int i = 0; i < state.range(0); ++i) text += "Check the tyre pressure at the next stop. ";
  Paragraph paragraph;
  std::vector<PlacedSpan> placed;
  while (state.KeepRunning()) {
    paragraph.set(text, spans, {});
    benchmark::DoNotOptimize(paragraph.place({200, kUnlimited}, 200, placed));
  }
}
BENCHMARK(wrap_sentences)->Arg(1)->Arg(100)->Arg(1000)->Unit(benchmark::kMicrosecond);

Pixmap shaded_screen() {
  Pixmap screen(1920, 720);
  for (int y = 0; y < screen.height; ++y) {
    for (int x = 0; x < screen.width; ++x)
      screen.at(x, y) = 0xff000000 + (x * x + y * y) / 20000 * 0x10101;
  }
  return screen;
}

void write_screen(benchmark::State& state) {
  Pixmap screen = shaded_screen();
  while (state.KeepRunning()) benchmark::DoNotOptimize(encode_png(screen.view()));
}
BENCHMARK(write_screen)->Unit(benchmark::kMillisecond);

void read_screen(benchmark::State& state) {
  const std::string png = encode_png(shaded_screen().view());
  while (state.KeepRunning()) benchmark::DoNotOptimize(decode_image(png));
}
BENCHMARK(read_screen)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace steadylight::assets
