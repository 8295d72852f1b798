#include <gmock/gmock.h>

#include <filesystem>

#include "assets/image/decode.h"
#include "scene/customization_json.h"
#include "scene/rig.h"
#include "support/program.h"

namespace steadylight::scene {
namespace {

using testing::HasSubstr;

constexpr std::string_view kRestDesign =
    R"({"name": "t", "document": {"type": "DOCUMENT", "children": [
  {"id": "0:1", "name": "page", "type": "CANVAS", "children": [
    {"id": "1:1", "name": "#stage", "type": "FRAME", "size": {"x": 20, "y": 10},
     "relativeTransform": [[1, 0, 0], [0, 1, 0]], "children": [
      {"id": "1:2", "name": "#lamp", "type": "RECTANGLE", "size": {"x": 5, "y": 5},
       "relativeTransform": [[1, 0, 0], [0, 1, 0]],
       "fills": [{"type": "IMAGE", "scaleMode": "FILL", "imageRef": "abc"}]}]}]}]}})";

class RenderCommand : public testing::Test {
 protected:
  test::Outcome render(std::vector<std::string> options, const std::string& root_name = "#stage") {
    options.insert(options.begin(), {"render", folder.write("design.json", kRestDesign), "--root",
                                     root_name, "-o", folder.path("out.png")});
    return test::run_program(options);
  }

  test::ScratchFolder folder;
};

std::string json_error(std::string_view json) {
  const auto parsed = parse_customizations(json);
  return parsed ? "" : parsed.error().message;
}

TEST(CustomizationJson, ReadsNestedComponentsAfterAByteOrderMark) {
  const Customizations read = parse_customizations(
                                  "\xEF\xBB\xBF"
                                  R"({"modes": {}, "nodes": {
    "a": {"meter": null, "dark": true},
    "b": {"children": [{"component": "Row", "key": "k", "nodes": {"c": {"fill": "#F00"}}}]}}})")
                                  .value();
  Customizations wanted{.modes = ByName<std::string>{}};
  wanted.nodes[{"a"}].meter.emplace();
  wanted.nodes[{"a"}].visibility = Visibility::Dark;
  Component item{.name = "Row", .key = "k"};
  item.customizations.nodes[{"c"}].style.fill = kRed;
  wanted.nodes[{"b"}].children = {item};
  EXPECT_TRUE(read == wanted);
}

TEST(CustomizationJson, NamesThePlaceAndTheCause) {
  EXPECT_EQ(json_error(R"({"nodes": {"a": {"txet": ""}}})"),
            R"("nodes": "a": "txet": unknown key; the nearest is 'text')");
  EXPECT_THAT(json_error(R"({"nodes": {"a": {"meter": "5"}}})"), HasSubstr("expected a number"));
  EXPECT_THAT(json_error(R"({"nodes": {"a": {"children": [{}]}}})"),
              HasSubstr("item 1: the key \"component\""));
  EXPECT_THAT(json_error(R"({"nodes": )"), HasSubstr("not valid JSON"));
  EXPECT_THAT(json_error(std::string(5000, '[') + std::string(5000, ']')), HasSubstr("deep"));
}

TEST_F(RenderCommand, AppliesItsOptions) {
  const std::string settings =
      folder.write("set.json", R"({"nodes": {"#lamp": {"fill": "#ff0000"}, "#lmap": {}}})");
  const test::Outcome outcome =
      render({"--scale", "2", "--size", "30x8", "--background", "#00f", "--customize", settings});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("'#lmap'; the nearest is '#lamp'"));
  const Pixmap picture = assets::read_image(folder.path("out.png")).value();
  EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(60, 16));
  EXPECT_EQ(picture.at(9, 9), kRedPixel);
  EXPECT_EQ(picture.at(10, 9), kBluePixel);
}

TEST_F(RenderCommand, NamesAMissingImageAndGoesOn) {
  const test::Outcome outcome = render({});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr(R"("#lamp": the image 'abc')"));
}

TEST_F(RenderCommand, TellsFailuresFromWrongCalls) {
  const test::Outcome unknown = render({}, "stage");
  EXPECT_EQ(unknown.status, 1);
  EXPECT_THAT(unknown.err, HasSubstr("the nearest is '#stage'"));
  EXPECT_EQ(render({"--scale", "1000"}).status, 1);
  EXPECT_EQ(render({"--size", "10"}).status, 2);
  EXPECT_EQ(render({"--background", "blue"}).status, 2);
}

TEST(RealDesigns, EveryViewOfEveryDcfFileResolves) {
  const auto designs = test::shared_path("designs");
  if (!designs) GTEST_SKIP() << "no outside test data";
  for (const auto& file : std::filesystem::directory_iterator(*designs + "/dcf")) {
    const Resources resources =
        Resources::open({file.path(), {*designs + "/fonts"}, "Roboto"}).value();
    for (const design::View& view : resources.document->contents().views) {
      Scene scene = Scene::create(resources, {.root = view.id}).value();
      displaylist::Patch patch;
      scene.resolve({}, patch);
      for (const Problem& problem : scene.take_problems()) {
        EXPECT_NE(problem.kind, ProblemKind::Broken) << file.path() << ": " << problem.message;
      }
    }
  }
}

}  // namespace
}  // namespace steadylight::scene
