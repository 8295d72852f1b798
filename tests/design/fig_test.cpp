#include "assets/image/codecs.h"
#include "base/file.h"
#include "design/fig/unpack.h"
#include "design/figma/value.h"
#include "files.h"
#include "support/program.h"

namespace steadylight::design {
namespace {

using Fig = DesignTest;

/// A node change, with a comma before it. Siblings sort by name.
std::string change(std::string_view id, std::string_view parent, std::string_view type,
                   std::string_view name, std::string_view members = "'visible': true") {
  return fmt::format(
      ", {{'guid': '{}', 'parentIndex': {{'guid': '{}', 'position': '{}'}}, 'type': '{}', "
      "'name': '{}', {}}}",
      id, parent, name, type, name, members);
}

std::string instance_of(std::string_view component, std::string_view overrides = "") {
  return fmt::format("'symbolData': {{'symbolID': '{}', 'symbolOverrides': [{}]}}", component,
                     overrides);
}

/// The frame "root" is "1:1".
std::string with_root(const std::string& changes, const std::vector<std::string>& blobs = {}) {
  return fig_canvas(change("1:1", "0:1", "FRAME", "root").substr(1) + changes, blobs);
}

TEST_F(Fig, ReadsAnArchiveWithItsImages) {
  const std::string canvas =
      with_root(change("1:3", "1:1", "ROUNDED_RECTANGLE", "b",
                       "'fillPaints': [{'type': 'IMAGE', 'image': {'hash': 'az'}}]") +
                change("1:2", "1:1", "FRAME", "a", "'resizeToFit': true"));
  const Node& root = open_view(zip_archive({{"canvas.fig", canvas},
                                            {"images/617a", "pixels"},
                                            {"meta.json", R"({"file_name": "Mine"})"}}),
                               "root");
  EXPECT_EQ(document->contents().name, "Mine");
  EXPECT_TRUE(root.style.clips);
  EXPECT_FALSE(root.children.at(0).style.clips);
  const auto& image = std::get<ImagePaint>(root.children.at(1).style.fills.at(0).source);
  EXPECT_EQ(value_of(document->image(image.key)), "pixels");
}

TEST_F(Fig, AnOuterOverrideWinsAndMaySwapANestedInstance) {
  const std::string file = with_root(
      change("2:1", "0:1", "SYMBOL", "icon") +
      change("2:2", "2:1", "ELLIPSE", "dot", "'overrideKey': '9:9'") +
      change("3:1", "0:1", "SYMBOL", "other icon", "'opacity': 0.125") +
      change("3:2", "3:1", "ELLIPSE", "ring") + change("4:1", "0:1", "SYMBOL", "row") +
      change("4:2", "4:1", "INSTANCE", "first",
             instance_of("2:1",
                         "{'guidPath': {'guids': ['9:9']}, 'opacity': 0.5, 'strokeWeight': 3, "
                         "'name': 'inner'}")) +
      change("4:3", "4:1", "INSTANCE", "second", instance_of("2:1")) +
      change("1:2", "1:1", "INSTANCE", "it",
             instance_of("4:1",
                         "{'guidPath': {'guids': ['4:2', '9:9']}, 'opacity': 0.25},"
                         "{'guidPath': {'guids': ['4:3']}, 'overriddenSymbolID': '3:1'}") +
                 ", 'derivedSymbolData': [{'guidPath': {'guids': ['4:2', '9:9']}, 'size': {'x': "
                 "7}}]"));
  const Node& root = open_view(file, "root");
  const Node& dot = node_named(root, "inner");
  EXPECT_EQ(dot.id, "I1:2;4:2;2:2");
  EXPECT_EQ(dot.style.opacity.value, 0.25F);
  EXPECT_EQ(dot.size.width, 7);
  const Node& second = node_named(root, "second");
  EXPECT_EQ(second.component->name, "other icon");
  EXPECT_EQ(second.style.opacity.value, 0.125F);
  EXPECT_EQ(second.children.at(0).name, "ring");
}

TEST_F(Fig, PropertiesReachTheirLayersAndOutdateStoredGlyphs) {
  const std::string one = std::string("\0\0\x80\x3F", 4);
  const std::string glyph = "\x01" + std::string(8, 0) + "\x02" + one + one;
  const std::string file =
      with_root(change("2:1", "0:1", "SYMBOL", "button") +
                    change("2:2", "2:1", "TEXT", "label", R"('textData': {'characters': 'a'},
          'fontName': {'family': 'Inter', 'style': 'Extra Bold Italic'},
          'derivedTextData': {'glyphs': [{'commandsBlob': 0, 'fontSize': 9}]},
          'componentPropRefs': [{'defID': '7:1', 'componentPropNodeField': 'TEXT_DATA'}],
          'parameterConsumptionMap': {'entries': [{'variableField': 'VISIBLE',
              'variableData': {'value': {'propRefValue': {'defId': '7:2'}}}}]})") +
                    change("1:2", "1:1", "INSTANCE", "it",
                           instance_of("2:1") + R"(, 'componentPropAssignments': [
          {'defID': '7:1', 'value': {'textValue': {'characters': 'b'}}},
          {'defID': '7:2', 'varValue': {'value': {'boolValue': false}}}])"),
                {glyph});
  const Node& assigned = node_named(open_view(file, "root"), "label");
  EXPECT_EQ(assigned.text->content.value, "b");
  EXPECT_FALSE(assigned.visible.value);
  EXPECT_FALSE(assigned.text->outlines);

  const Text& designed = *value_of(document->view("button"))->children.at(0).text;
  EXPECT_EQ(designed.style.weight.value, 800);
  EXPECT_TRUE(designed.style.italic);
  const auto& run = std::get<GlyphRun>(designed.outlines->at(0).shape);
  EXPECT_EQ(run.glyphs.at(0).outline->points().back(), (Point{1, -1}));
}

TEST_F(Fig, APaintFollowsALibrarysVariable) {
  const std::string file = with_root(
      change("5:1", "0:1", "VARIABLE_SET", "theme", R"('variableSetModes': [
          {'id': '6:2', 'name': 'Night', 'sortPosition': 'b'},
          {'id': '6:1', 'name': 'Day', 'sortPosition': 'a'}])") +
      change("5:2", "0:1", "VARIABLE", "ink", R"('key': 'k', 'variableSetID': {'guid': '5:1'},
          'variableDataValues': {'entries': [
              {'modeID': '6:1', 'variableData': {'value': {'colorValue': {'r': 0.25}}}},
              {'modeID': '6:2', 'variableData': {'value': {'colorValue': {'r': 0.75}}}}]})") +
      change("1:2", "1:1", "ELLIPSE", "dot", R"('fillPaints': [{'type': 'SOLID',
          'colorVar': {'value': {'alias': {'assetRef': {'key': 'k'}}}}}], 'variableModeBySetMap':
          {'entries': [{'variableSetID': {'guid': '5:1'}, 'variableModeID': '6:2'}]})"));
  const Node& dot = open_view(file, "root").children.at(0);
  const auto& color = std::get<Bound<Color>>(dot.style.fills.at(0).source);
  EXPECT_EQ(document->variables().resolve(color, {}).r, 0.25F);
  EXPECT_EQ(document->variables().resolve(color, dot.modes).r, 0.75F);
}

TEST_F(Fig, AGradientsMatrixIsInverted) {
  const Node& bar =
      open_view(
          with_root(change(
              "1:2", "1:1", "ROUNDED_RECTANGLE", "bar",
              R"('fillPaints': [{'type': 'GRADIENT_LINEAR', 'stops': [{'position': 0}, {'position': 1}],
         'transform': {'m00': 0, 'm01': 1, 'm02': 0, 'm10': -1, 'm11': 0, 'm12': 1}}])")),
          "root")
          .children.at(0);
  const Transform placed =
      std::get<GradientPaint>(bar.style.fills.at(0).source).placement({40, 10});
  EXPECT_EQ(placed.map({0, 0}), (Point{20, 0}));
  EXPECT_EQ(placed.map({1, 0}), (Point{20, 10}));
}

TEST_F(Fig, ACircleOfComponentsIsAnError) {
  const std::string file =
      with_root(change("2:1", "0:1", "SYMBOL", "hen") + change("3:1", "0:1", "SYMBOL", "egg") +
                change("2:2", "2:1", "INSTANCE", "laid", instance_of("3:1")) +
                change("3:2", "3:1", "INSTANCE", "hatched", instance_of("2:1")));
  EXPECT_TRUE(fails_with(value_of(try_open(file)).view("hen"),
                         "component 'hen' holds an instance of itself, through 'hatched'"));
}

TEST_F(Fig, RefusesBombs) {
  std::string doubling;
  for (int level = 2; level < 50; ++level) {
    const std::string id = fmt::format("{}:0", level);
    const std::string next = instance_of(fmt::format("{}:0", level + 1));
    doubling += change(id, "0:1", "SYMBOL", "c") + change(id + "1", id, "INSTANCE", "a", next) +
                change(id + "2", id, "INSTANCE", "b", next);
  }
  EXPECT_TRUE(
      fails_with(value_of(try_open(with_root(doubling))).view("2:0"), "over 200000 layers"));
  std::string zeros;
  zeros.resize(40 << 20);
  EXPECT_TRUE(fails_with(try_open(zip_archive({{"canvas.fig", zeros}})), "unpacks to over"));
}

TEST_F(Fig, RefusesCutDamagedAndForeignArchives) {
  const std::string canvas = with_root("");
  const std::string archive = zip_archive({{"canvas.fig", canvas}});
  for (const std::string& file : {canvas, archive}) {
    for (std::size_t length = 8; length + 2 < file.size(); length += 7) {
      EXPECT_TRUE(fails_with(try_open(file.substr(0, length)), "cut short")) << length;
    }
  }
  std::string damaged = archive;
  damaged[archive.find("PK\x01\x02") + 16] ^= 1;
  EXPECT_TRUE(fails_with(try_open(damaged), "a checksum is wrong"));
  EXPECT_TRUE(fails_with(try_open(zip_archive({{"word.xml", "a"}})), "lacks canvas.fig"));
  EXPECT_TRUE(fails_with(try_open("fig-jam." + canvas.substr(8)), "FigJam"));
}

/// The mean difference in levels of the channels, where the two pictures overlap.
double mean_difference(const Pixmap& a, const Pixmap& b) {
  const int width = std::min(a.width, b.width);
  const int height = std::min(a.height, b.height);
  double sum = 0;
  for (int at = 0; at < width * height * 4; ++at) {
    const auto level = [&](const Pixmap& picture) {
      return static_cast<int>(picture.at(at / 4 % width, at / 4 / width) >> (at % 4 * 8) & 0xFF);
    };
    sum += std::abs(level(a) - level(b));
  }
  return sum / (width * height * 4);
}

TEST_F(Fig, RealFilesLookLikeTheirThumbnails) {
  const auto designs = test::shared_path("designs/figma/fig");
  if (!designs) GTEST_SKIP();
  const std::map<std::string, std::string> pages{{"Media5_V2", "Cover"},
                                                 {"structure", "0:1"},
                                                 {"vector", "0:1"},
                                                 {"corners", "0:1"},
                                                 {"stacks_wrap", "0:1"}};
  for (const auto& [name, page] : pages) {
    const std::string path = fmt::format("{}/{}.fig", *designs, name);
    const std::string archive = value_of(read_file(path, 1 << 20));
    const auto entry = [&](std::string_view file) {
      std::string storage;
      return std::string(fig::list_zip(archive).at(file).unpack(storage));
    };
    const Pixmap thumbnail = value_of(assets::decode_png(entry("thumbnail.png")));
    const figma::Json meta = value_of(figma::parse_json(entry("meta.json")));
    const double scale =
        thumbnail.width / meta.root["client_meta"]["render_coordinates"]["width"].scalar;
    const std::string out = folder.path("out.png");
    const test::Outcome outcome = test::run_program(
        {"render", path, "--root", page, "--scale", std::to_string(scale), "-o", out});
    // One sample is in Display P3, which is named.
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'),
              outcome.err.find("Display P3") != std::string::npos ? 1 : 0)
        << outcome.err;
    const Pixmap ours = value_of(assets::decode_png(value_of(read_file(out, 1 << 20))));
    EXPECT_NEAR(ours.height, thumbnail.height, 4) << name;
    EXPECT_LT(mean_difference(ours, thumbnail), 1.5) << name;
  }
}

}  // namespace
}  // namespace steadylight::design
