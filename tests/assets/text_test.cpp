#include <gmock/gmock.h>
#include <sys/stat.h>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "assets/fonts.h"
#include "assets/text/paragraph.h"
#include "base/file.h"
#include "support/paths.h"

namespace steadylight::assets {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Outlines = std::vector<SharedPath>;

FontLibrary& library() {
  static const auto fonts =
      FontLibrary::open({{kInter, kDejaVu, kDevanagari, kThai, kChineseCollection}, "", false})
          .value();
  return *fonts;
}

TextStyle in_font(const FontQuery& query, FontLibrary& fonts = library()) {
  return {.font = fonts.find(query).value(), .size = 20};
}

TextStyle inter() {
  return in_font({"Inter"});
}

struct Typeset {
  TextMetrics metrics;
  std::vector<PlacedSpan> spans;
  char32_t missing = 0;

  const std::vector<Glyph>& glyphs() const { return spans[0].glyphs.glyphs; }
  float width() const { return metrics.size.width; }
  /// From left to right, line by line.
  Outlines outlines() const {
    Outlines found;
    for (const Glyph& glyph : glyphs()) found.push_back(glyph.outline);
    return found;
  }
  std::vector<int> glyphs_per_line() const {
    std::vector<int> counts(metrics.line_count);
    const float pitch = metrics.size.height / metrics.line_count;
    for (const Glyph& glyph : glyphs()) ++counts.at(static_cast<int>(glyph.position.y / pitch));
    return counts;
  }
};

Typeset typeset(std::string_view text, const std::vector<TextSpan>& spans,
                const ParagraphStyle& style, Size box) {
  Paragraph paragraph;
  paragraph.set(text, spans, style);
  Typeset result{.missing = paragraph.missing_character()};
  result.metrics = paragraph.place(box, box.width, result.spans);
  return result;
}

Typeset typeset(std::string_view text, const TextStyle& look = inter(), float width = kUnlimited,
                const ParagraphStyle& style = {}) {
  return typeset(text, {{0, look}}, style, {width, kUnlimited});
}

Outlines letters(std::initializer_list<const char*> each, const TextStyle& look = inter()) {
  Outlines outlines;
  for (const char* letter : each) outlines.push_back(typeset(letter, look).outlines().at(0));
  return outlines;
}

float stem_width(const TextStyle& look) {
  return typeset("I", look).outlines().at(0)->bounds().width();
}

TEST(Fonts, PicksTheNearestWeightAndTheHeavierOnATie) {
  const auto stem = [](float weight) { return stem_width(in_font({"inter", weight})); };
  EXPECT_LT(stem(400), stem(500));
  EXPECT_EQ(stem(440), stem(400));
  EXPECT_EQ(stem(450), stem(500));
  EXPECT_EQ(stem(2000), stem(900));
  EXPECT_EQ(library().find({"Inter"}).value(), library().find({" IN TER", 400.3F}).value());
  EXPECT_EQ(stem_width(in_font({"Inter Medium"})), stem(500));
}

TEST(Fonts, SlantsAFamilyThatHasNoItalics) {
  EXPECT_GT(stem_width(in_font({"DejaVu Sans", 400, true})),
            2 * stem_width(in_font({"DejaVu Sans"})));
}

TEST(Fonts, SetsTheAxesOfAVariableFont) {
  const auto fonts = FontLibrary::open({{kVariableInter}, "", false}).value();
  const auto stem = [&](const FontQuery& query) { return stem_width(in_font(query, *fonts)); };
  EXPECT_LT(stem({"", 400}), stem({"", 430}));
  EXPECT_LT(stem({"", 430}), stem({"", 460}));
  EXPECT_EQ(stem({.weight = 400, .axes = {{{'w', 'g', 'h', 't'}, 460}}}), stem({"", 460}));
  EXPECT_GT(stem({"", 400, true}), 2 * stem({"", 400}));
}

TEST(Fonts, FindsEachFaceOfACollection) {
  EXPECT_LT(typeset("iii", in_font({"WenQuanYi Micro Hei"})).width(),
            typeset("iii", in_font({"WenQuanYi Micro Hei Mono"})).width());
}

TEST(Fonts, AMissingFamilyIsAnErrorUnlessThereIsAFallback) {
  EXPECT_THAT(
      library().find({"Intr"}).error().message,
      AllOf(HasSubstr("'Intr' is missing"), HasSubstr(kInter), HasSubstr("nearest is 'Inter'")));
  const auto fonts = FontLibrary::open({{kInter}, "Inter"}).value();
  EXPECT_EQ(fonts->find({"DejaVu Sans"}).value(), fonts->find({"Inter"}).value());
  EXPECT_FALSE(fonts->has_family("DejaVu Sans"));
  EXPECT_THAT(FontLibrary::open({{kInter}, "No Such"}).error().message,
              HasSubstr("fallback font 'No Such'"));
  EXPECT_FALSE(library().find({"Inter", NAN}));
}

TEST(Fonts, AsksTheSystemForWhatTheAppDoesNotBring) {
  const auto fonts = FontLibrary::open({{kDejaVu}}).value();
  EXPECT_EQ(stem_width(in_font({"Loma"}, *fonts)), stem_width(in_font({"Loma"})));
  EXPECT_EQ(typeset("速度", in_font({"DejaVu Sans"}, *fonts)).missing, 0U);
  EXPECT_FALSE(fonts->find({"No Such Family"}));
}

TEST(Fonts, ScansSubfoldersAndNamesWhatItCannotRead) {
  const test::ScratchFolder folder;
  ASSERT_EQ(mkdir(folder.path("static").c_str(), 0700), 0);
  const std::string font = read_file(kDejaVu, 1 << 24).value();
  folder.write("static/Sans.TTF", font);
  folder.write("._Sans.ttf", "a resource fork");
  folder.write("brand.woff2", "wOF2");
  folder.write("cut.ttf", font.substr(0, 500));
  const auto fonts = FontLibrary::open({{folder.path()}, "", false}).value();
  EXPECT_TRUE(fonts->has_family("DejaVu Sans"));
  EXPECT_THAT(fonts->find({"Brand"}).error().message, HasSubstr("brand.woff2: a web font"));
  EXPECT_THAT(FontLibrary::open({{folder.path("none")}}).error().message,
              HasSubstr("No such file"));
}

TEST(Fonts, AFontInUseOutlivesItsFile) {
  const test::ScratchFolder folder;
  folder.write("used.ttf", read_file(kDejaVu, 1 << 24).value());
  folder.write("unused.otf", read_file(kThai, 1 << 24).value());
  const auto fonts = FontLibrary::open({{folder.path()}, "", false}).value();
  const TextStyle look = in_font({"DejaVu Sans"}, *fonts);
  folder.write("used.ttf", "");
  folder.write("unused.otf", "");
  EXPECT_EQ(stem_width(look), stem_width(in_font({"DejaVu Sans"})));
  EXPECT_THAT(fonts->find({"Loma"}).error().message, HasSubstr("unused.otf: the font has changed"));
}

TEST(Fonts, ADamagedTableDirectoryGivesTheFontOrNamesTheFile) {
  const test::ScratchFolder folder;
  const std::string font = read_file(kThai, 1 << 24).value();
  std::mt19937 random(1);
  std::array<int, 2> outcomes{};
  for (int round = 0; round < 200; ++round) {
    std::string damaged = font;
    if (round % 4 == 0) damaged.replace(0, 4, "ttcf");
    for (int count = 0; count < 4; ++count) damaged[random() % 200] = static_cast<char>(random());
    const std::string path = folder.write("font.otf", damaged);
    const auto fonts = FontLibrary::open({{path}, "", false}).value();
    const Result<Font*> found = fonts->find({"Loma"});
    ++outcomes[found.has_value()];
    if (found) {
      typeset("Speed", {.font = *found, .size = 20});
    } else {
      EXPECT_THAT(found.error().message, HasSubstr(path));
    }
  }
  EXPECT_THAT(outcomes, testing::Each(testing::Gt(10)));
}

TEST(Text, PlacesGlyphsInEmUnitsOnTheBaseline) {
  const Typeset text = typeset("H H", in_font({"DejaVu Sans"}));
  ASSERT_EQ(text.glyphs().size(), 2U);
  EXPECT_EQ(text.glyphs()[0].outline, text.glyphs()[1].outline);
  // DejaVu Sans has 2048 units an em: H is 1540 wide and 1493 high, a space 651, the ascent 1901.
  EXPECT_FLOAT_EQ(text.glyphs()[0].outline->bounds().top, -1493.0F / 2048);
  EXPECT_EQ(text.glyphs()[1].position, (Point{1540 + 651, 1901} * (20.0F / 2048)));
}

TEST(Text, WrapsAtSpacesAndThenBetweenLetters) {
  const float width = typeset("Check tyre").width();
  EXPECT_THAT(typeset("Check tyre pressure", inter(), width).glyphs_per_line(), ElementsAre(9, 8));
  EXPECT_THAT(typeset("Check tyre pressure", inter(), width - 1).glyphs_per_line(),
              ElementsAre(5, 4, 8));
  EXPECT_THAT(typeset("nnnnn", inter(), typeset("nn").width()).glyphs_per_line(),
              ElementsAre(2, 2, 1));
  EXPECT_THAT(typeset("ab", inter(), 0).glyphs_per_line(), ElementsAre(1, 1));
}

TEST(Text, ShowsASoftHyphenOnlyWhereItBreaks) {
  EXPECT_EQ(typeset("Öl\u00adstand").outlines(), typeset("Ölstand").outlines());
  EXPECT_EQ(typeset("Öl\u00adstand", inter(), 60).outlines(), typeset("Öl-stand").outlines());
}

TEST(Text, ReadsEveryKindOfLineEndAndBadBytes) {
  EXPECT_THAT(typeset("\ufeffa\r\nb\rc\n\nd\u2028e\u2029").glyphs_per_line(),
              ElementsAre(1, 1, 1, 0, 1, 1, 0));
  EXPECT_EQ(typeset("a\xff").outlines(), typeset("a\ufffd").outlines());
  EXPECT_EQ(typeset("").metrics.size, (Size{0, typeset("a").metrics.size.height}));
}

TEST(Text, AlignsAndJustifies) {
  const auto left_of = [](TextAlign align) {
    return typeset("n ", inter(), 100, {align}).glyphs()[0].position.x;
  };
  const float letter = typeset("n").width();
  EXPECT_FLOAT_EQ(left_of(TextAlign::Centre), (100 - letter) / 2);
  EXPECT_FLOAT_EQ(left_of(TextAlign::Right), 100 - letter);
  EXPECT_GT(typeset("n ").width(), letter);
  const Typeset justified = typeset("n n nnnnn n", inter(), 90, {TextAlign::Justify});
  EXPECT_FLOAT_EQ(justified.glyphs()[1].position.x, 90 - letter);
  EXPECT_LT(justified.glyphs().back().position.x, 89 - letter);
}

TEST(Text, EndsInAnEllipsisAtTheLineLimitOrTheBottom) {
  const float width = typeset("nn n…").width() + 1;
  const Outlines cut = letters({"n", "n", "n", "…"});
  EXPECT_EQ(typeset("nn nnnn", inter(), width, {.max_lines = 1, .ellipsis = true}).outlines(), cut);
  EXPECT_EQ(typeset("nn nnnn", {{0, inter()}}, {.ellipsis = true}, {width, 30}).outlines(), cut);
  EXPECT_EQ(typeset("nn nnnn", inter(), width, {.max_lines = 1}).outlines(), letters({"n", "n"}));
  EXPECT_EQ(typeset("nn", inter(), width, {.max_lines = 1, .ellipsis = true}).outlines(),
            letters({"n", "n"}));
}

TEST(Text, SpacesLinesAndParagraphs) {
  TextStyle look = inter();
  const TextMetrics own = typeset("a").metrics;
  look.line_height = 40;
  const Typeset text =
      typeset("a\u2028a\na", look, kUnlimited, {.paragraph_spacing = 7, .paragraph_indent = 5});
  EXPECT_FLOAT_EQ(text.metrics.size.height, 127);
  EXPECT_FLOAT_EQ(text.metrics.first_baseline, own.first_baseline + (40 - own.size.height) / 2);
  EXPECT_EQ(text.glyphs()[1].position.x, 0);
  EXPECT_EQ(text.glyphs()[2].position.x, 5);
  const TextMetrics trimmed =
      typeset("a\na", look, kUnlimited, {.trim = LineTrim::Leading}).metrics;
  EXPECT_FLOAT_EQ(trimmed.size.height, own.size.height + 40);
  EXPECT_NEAR(typeset("H", look, kUnlimited, {.trim = LineTrim::CapHeight}).metrics.size.height,
              20 * letters({"H"})[0]->bounds().height(), 0.01);
}

TEST(Text, KeepsAdvancesOnThePixelGrid) {
  const Typeset text = typeset("HHH", in_font({"DejaVu Sans"}), kUnlimited,
                               {.pixel_grid = 2, .rounds_size_up = true});
  EXPECT_EQ(text.glyphs()[2].position, (Point{30, 18.5}));
  EXPECT_EQ(text.metrics.size, (Size{45, 23}));
}

TEST(Text, AppliesFeaturesSpacingAndCase) {
  TextStyle look = inter();
  EXPECT_LT(typeset("111", look).width(), typeset("888", look).width());
  look.features = {{{'t', 'n', 'u', 'm'}}};
  EXPECT_EQ(typeset("111", look).width(), typeset("888", look).width());

  look = in_font({"DejaVu Sans"});
  EXPECT_EQ(typeset("fi", look).glyphs().size(), 1U);
  const float plain = typeset("HH", look).glyphs()[1].position.x;
  look.letter_spacing = 3;
  EXPECT_EQ(typeset("fi", look).glyphs().size(), 2U);
  EXPECT_FLOAT_EQ(typeset("HH", look).glyphs()[1].position.x, plain + 3);
  EXPECT_FLOAT_EQ(typeset("HH", look).width(), 2 * plain + 3);

  EXPECT_EQ(typeset("H", look, kUnlimited, {.centres_letter_spacing = true}).glyphs()[0].position.x,
            1.5);

  const std::map<TextCase, const char*> cases{{TextCase::Upper, "ÉTÉ STRASSE KM"},
                                              {TextCase::Lower, "été straße km"},
                                              {TextCase::Title, "Été Straße KM"}};
  for (const auto& [text_case, expected] : cases) {
    look = inter();
    look.text_case = text_case;
    EXPECT_EQ(typeset("été straße KM", look).outlines(), typeset(expected).outlines());
  }
}

TEST(Text, GivesEachSpanItsGlyphsAndDecoration) {
  TextStyle large = inter(), small = inter();
  large.size = 60;
  small.decoration = TextDecoration::Underline;
  const Typeset text = typeset("88 km/h", {{3, large}, {0, small}}, {}, {kUnlimited, kUnlimited});
  EXPECT_EQ(text.spans[0].glyphs.font_size, 60);
  ASSERT_EQ(text.spans[1].glyphs.glyphs.size(), 4U);
  const Point start = text.spans[1].glyphs.glyphs[0].position;
  EXPECT_EQ(start.y, typeset("8", large).metrics.first_baseline);
  ASSERT_EQ(text.spans[1].decorations.size(), 1U);
  const Rect underline = text.spans[1].decorations[0];
  EXPECT_EQ(underline.left, start.x);
  EXPECT_FLOAT_EQ(underline.right, text.width());
  EXPECT_GT(underline.top, start.y);
}

TEST(Scripts, BorrowsCharactersFromOtherFonts) {
  EXPECT_EQ(typeset("a速").outlines()[1], letters({"速"}, in_font({"WenQuanYi Micro Hei"}))[0]);
  EXPECT_EQ(typeset("a速\u200d\u202f").missing, 0U);
  EXPECT_EQ(typeset("a\U00013000").missing, U'\U00013000');
}

TEST(Scripts, OrdersMixedDirectionsLineByLine) {
  EXPECT_EQ(typeset("a אב 12 ג b").outlines(), letters({"a", "ג", "1", "2", "ב", "א", "b"}));
  const TextStyle look = in_font({"DejaVu Sans"});
  EXPECT_EQ(typeset("א (ב)!", look).outlines(), letters({"!", "(", "ב", ")", "א"}, look));
  EXPECT_EQ(typeset("אב גד", inter(), 35).outlines(), letters({"ב", "א", "ד", "ג"}));
  EXPECT_EQ(typeset("אב גדה", inter(), 46, {.max_lines = 1, .ellipsis = true}).outlines(),
            letters({"…", "ב", "א"}));
}

TEST(Scripts, JoinsArabicAndNeverSpacesIt) {
  TextStyle look = in_font({"DejaVu Sans"});
  const Typeset word = typeset("ببب", look);
  EXPECT_EQ(word.outlines(), letters({"\ufe90", "\ufe92", "\ufe91"}, look));
  look.letter_spacing = 4;
  EXPECT_EQ(typeset("ببب", look).width(), word.width());
}

TEST(Scripts, ReordersDevanagariAndKeepsItsClustersWhole) {
  const Typeset syllables = typeset("किकि", inter(), 0);
  EXPECT_THAT(syllables.glyphs_per_line(), ElementsAre(2, 2));
  EXPECT_EQ(syllables.outlines()[1], letters({"क"})[0]);
}

TEST(Scripts, BreaksThaiBetweenWordsAndChineseBeforeNoFullStop) {
  EXPECT_THAT(typeset("ภาษาไทย", inter(), typeset("ภาษาไท").width()).glyphs_per_line(),
              ElementsAre(4, 3));
  EXPECT_THAT(typeset("请减速。", inter(), 61).glyphs_per_line(), ElementsAre(2, 2));
}

TEST(Text, AReusedParagraphEqualsAFreshOneAndWrappingLosesNothing) {
  constexpr std::array kPieces{"1",  "88",   "0",    " ",   "AV", "km/h", "é",
                               "אב", "سرعة", "速度", "ไทย", "\n", "-"};
  std::mt19937 random(1);
  const std::vector<TextSpan> spans{{0, inter()}};
  Paragraph reused;
  reused.set("", spans, {});
  Typeset placed;
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (unsigned count = random() % 9; count > 0; --count)
      text += kPieces[random() % kPieces.size()];
    const float width = 25 + random() % 100;
    reused.set_text(text);
    placed.metrics = reused.place({width, kUnlimited}, width, placed.spans);
    ASSERT_EQ(placed.glyphs(), typeset(text, inter(), width).glyphs()) << text;
    ASSERT_LE(placed.width(), width + 0.01F) << text;
    // The line feed makes the text a part of a longer one, which is always shaped anew.
    const Typeset unwrapped = typeset(text);
    ASSERT_EQ(unwrapped.glyphs(), typeset(text + "\n").glyphs()) << text;
    ASSERT_EQ(placed.glyphs().size(), unwrapped.glyphs().size()) << text;
  }
}

TEST(Shaping, ALongTextIsAsWideAsItsPairsOfWords) {
  const std::array<std::string, 7> words{"AV", "To", "Y.", "office", "7,", "\"A", "Wave"};
  std::mt19937 random(1);
  std::string word = words[0];
  std::string text = word;
  double width = typeset(word).width();
  std::size_t glyphs = typeset(word).glyphs().size();
  for (int i = 0; i < 300; ++i) {
    const std::string next = " " + words[random() % words.size()];
    width += typeset(word + next).width() - typeset(word).width();
    glyphs += typeset(next).glyphs().size();
    text += next;
    word = next.substr(1);
  }
  for (int pass = 0; pass < 2; ++pass) {
    EXPECT_NEAR(typeset(text).width(), width, 0.1);
    EXPECT_EQ(typeset(text).glyphs().size(), glyphs);
  }
}

}  // namespace
}  // namespace steadylight::assets
