#include "app/prepare/lettering.h"

#include <algorithm>
#include <cmath>

#include "app/prepare/cutout_picture.h"
#include "assets/text/paragraph.h"
#include "guard/safe/layout.h"

namespace steadylight::app {
namespace {

/// The height of the capitals over the font's size.
float capitals_share(assets::Font& font) {
  constexpr float kTrialSize = 100;
  constexpr float kUsualShare = 0.72F;
  const assets::TextSpan span{.style = {.font = &font, .size = kTrialSize}};
  assets::Paragraph paragraph;
  paragraph.set("H", std::span(&span, 1), {.trim = assets::LineTrim::CapHeight});
  const float share = paragraph.measure().size.height / kTrialSize;
  return share > kUsualShare / 2 ? share : kUsualShare;
}

}  // namespace

Pixmap draw_word(assets::Font& font, const std::string& word, int height, Color colour) {
  constexpr float kWidestAspect = 8;
  const auto line = static_cast<float>(height);
  const float capitals = line / guard::kLineToCapitals;
  // Digits of one width keep a changing number from jumping.
  const assets::TextSpan span{.style = {.font = &font,
                                        .size = capitals / capitals_share(font),
                                        .features = {{{'t', 'n', 'u', 'm'}}}}};
  assets::Paragraph paragraph;
  paragraph.set(word, std::span(&span, 1), {.max_lines = 1});
  std::vector<assets::PlacedSpan> placed;
  const assets::TextMetrics metrics = paragraph.place({assets::kUnlimited, assets::kUnlimited},
                                                      paragraph.measure().size.width, placed);
  const float width = std::max(metrics.size.width, capitals / 3);
  const float scale = std::min(1.0F, kWidestAspect * line / width);

  scene::Drawing drawing;
  drawing.restart({});
  drawing.add(displaylist::Draw{placed.front().glyphs, colour});
  const float baseline = std::round((line + capitals * scale) / 2);
  return draw_drawing(drawing,
                      Transform::translate({0, baseline}) * Transform::scale(scale, scale) *
                          Transform::translate({0, -metrics.first_baseline}),
                      static_cast<int>(std::ceil(width * scale)), height, {});
}

guard::Picture picture_of(const Pixmap& pixmap, int planes) {
  guard::Picture picture{pixmap.width, pixmap.height, planes};
  constexpr std::array kShifts{16, 8, 0, 24};
  for (const int shift : std::span(kShifts).last(planes)) {
    for (const std::uint32_t pixel : pixmap.pixels)
      picture.bytes += static_cast<char>(pixel >> shift);
  }
  return picture;
}

guard::Lettering make_lettering(assets::Font& font, std::vector<std::string> words, int height) {
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  std::erase(words, "");
  // A value table with hundreds of labels gets smaller pictures, and not a larger file.
  constexpr float kLettersAtFullSize = 64;
  float letters = 0;
  for (const std::string& word : words) letters += std::min(static_cast<float>(word.size()), 16.0F);
  const float share = std::min(1.0F, std::sqrt(kLettersAtFullSize / std::max(letters, 1.0F)));
  height = std::max(static_cast<int>(static_cast<float>(height) * share), 16);
  guard::Lettering lettering;
  for (const std::string& word : words) {
    lettering.words.push_back({word, picture_of(draw_word(font, word, height, {1, 1, 1, 1}), 1)});
  }
  return lettering;
}

}  // namespace steadylight::app
