#include <gmock/gmock.h>

#include "base/file.h"
#include "base/json_syntax.h"
#include "base/log.h"
#include "base/nearest_name.h"
#include "steadylight/base/color.h"
#include "support/paths.h"

namespace steadylight {
namespace {

using testing::HasSubstr;

TEST(Color, ReadsTheThreeForms) {
  EXPECT_EQ(parse_color("#F00").value(), (Color{1, 0, 0, 1}));
  EXPECT_EQ(parse_color("#00ff00").value(), (Color{0, 1, 0, 1}));
  EXPECT_EQ(parse_color("#0000FF00").value(), (Color{0, 0, 1, 0}));
  for (const char* wrong : {"", "red", "#12345", "#12345g", "#-12345", "1234567"})
    EXPECT_FALSE(parse_color(wrong)) << wrong;
}

TEST(File, ErrorsNameTheFileAndTheCause) {
  const test::ScratchFolder folder;
  const std::string file = folder.write("five", "12345");
  EXPECT_EQ(read_file(file, 5).value(), "12345");
  EXPECT_EQ(MappedFile::open(file, 5)->bytes(), "12345");
  EXPECT_THAT(read_file(file, 4).error().message, HasSubstr("five: the file is larger"));
  EXPECT_THAT(MappedFile::open(file, 4).error().message, HasSubstr("limit of 4 bytes"));
  EXPECT_THAT(read_file(folder.path("gone"), 5).error().message, HasSubstr("gone: No such file"));
  EXPECT_THAT(MappedFile::open(folder.path(), 5).error().message, HasSubstr("not a regular"));
}

TEST(NearestName, IgnoresLetterCase) {
  const std::vector<std::string> known{"#gear", "#speed", "#speed-needle"};
  EXPECT_EQ(nearest_name_hint("#SPED", known), "; the nearest is '#speed'");
  EXPECT_EQ(nearest_name_hint("#speed", {}), "");
}

TEST(JsonSyntax, AMistakeHasItsLineAndColumn) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "line 1, column 1: expected a value, but the text ends"},
      {"{\"a\": 1,\r\n}", "line 2, column 1: expected a key in double quotes"},
      {"[\"é\" 2]", "line 1, column 6: expected ',' or ']'"},
      {"[{\"a\": []]", "line 1, column 10: expected ',' or '}'"},
      {"{\"a\" 1}", "line 1, column 6: expected ':'"},
      {"[1,\n\n  True]", "line 3, column 3: expected a value"},
      {"[1.]", "line 1, column 4: expected a digit"},
      {"[\"a\n]", "line 1, column 4: expected a closing quote"},
      {R"("C:\maps")", R"(line 1, column 5: expected an escape; a backslash is written \\)"},
      {"{} }", "line 1, column 4: expected the end of the text"},
      {"\xFF\xFE{", "it is UTF-16; save it as UTF-8"}};
  for (const auto& [text, mistake] : cases) EXPECT_EQ(find_json_mistake(text), mistake) << text;
  EXPECT_FALSE(find_json_mistake(R"( {"a": [-0.5E+999, 0, true, null, {}], "\u00e9\"": ""} )"));
}

TEST(Log, TextFromFilesStaysText) {
  testing::internal::CaptureStderr();
  log_error("node '{}'", "a\x1b[2J\nsteadylight: fine");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "steadylight: error: node 'a\\x1b[2J\n  steadylight: fine'\n");
}

}  // namespace
}  // namespace steadylight
