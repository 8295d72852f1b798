#include <gmock/gmock.h>

#include "scene/catalog.h"
#include "scene/rig.h"

namespace steadylight::scene {
namespace {

using design::Node;
using testing::HasSubstr;

const Rect kTen{0, 0, 10, 10};

Node gear(const std::string& value, Color color) {
  return variant("Gear", "gear=" + value, box("", kTen, {}, {box("letter " + value, kTen, color)}));
}

std::vector<Node> two_gears() {
  return {root({instance("left", gear("P", kRed)), instance("right", gear("P", kRed), {20, 0})}),
          gear("P", kRed), gear("D", kGreen)};
}

Component chip(const std::string& key, Color color) {
  Component item{.name = "chip", .key = key};
  item.customizations.nodes[{"chip"}].style.fill = color;
  return item;
}

TEST(Visibility, GoneLeavesTheLayoutAndDarkKeepsItsPlace) {
  Screen screen({root({row("row", {}, {box("a", kTen, kRed), box("b", kTen, kGreen)})})});
  screen.scene.set_visibility(screen["a"], Visibility::Dark);
  EXPECT_EQ(screen.at(5, 5), kWhitePixel);
  EXPECT_EQ(screen.at(15, 5), kGreenPixel);
  screen.scene.set_visibility(screen["a"], Visibility::Gone);
  EXPECT_EQ(screen.at(5, 5), kGreenPixel);
  EXPECT_FALSE(screen.scene.bounds(screen["a"]));
}

TEST(Visibility, ShowsWhatTheDesignHides) {
  Node hidden = box("hidden", kTen, {}, {box("inside", kTen, kRed)});
  hidden.visible.value = false;
  Screen screen({root({hidden})});
  EXPECT_EQ(screen.at(5, 5), kWhitePixel);
  screen.scene.set_visibility(screen["hidden"], Visibility::Shown);
  EXPECT_EQ(screen.at(5, 5), kRedPixel);
}

TEST(Text, PushesItsNeighbour) {
  Screen screen({root({row("row", {}, {label("text", {}, "1"), box("after", kTen, kRed)})})});
  const float before = screen.bounds("after").left;
  screen.scene.set_text(screen["text"], "188");
  EXPECT_GT(screen.bounds("after").left, before + 15);
  EXPECT_EQ(screen.bounds("after").left, screen.bounds("text").right);
}

TEST(Text, StoredGlyphsNeedNoFontUntilTheTextChanges) {
  Node text = box("text", kTen, kRed);
  text.text = design::Text{.content = {"x"}, .style = {.family = "Absent Sans"}};
  text.text->outlines =
      std::make_shared<std::vector<design::TextOutline>>(1, design::TextOutline{kTen});
  Screen screen({root({text})});
  EXPECT_EQ(screen.at(5, 5), kRedPixel);
  EXPECT_EQ(screen.problems(), "");
  screen.scene.set_text(screen["text"], "y");
  EXPECT_THAT(screen.problems(), HasSubstr("Absent Sans"));
  EXPECT_EQ(screen.at(5, 5), kWhitePixel);
}

TEST(Selectors, AncestorsAndIdsNarrowAndTheLongestWins) {
  const auto lamp = [](const std::string& side, float x) {
    return box(side, {x, 0, x + 10, 10}, {}, {box("group", kTen, {}, {box("lamp/a", kTen, kRed)})});
  };
  Screen screen({root({lamp("left", 0), lamp("right", 20), box("other", {40, 0, 50, 10}, kRed)})});
  screen.scene.set_style(screen.scene.select({"right", "lamp/a"}), {.fill = kBlue});
  screen.scene.set_style(screen["lamp/a"], {.fill = kGreen});
  screen.scene.set_style(screen["id of other"], {.fill = kBlue});
  EXPECT_EQ(screen.at(5, 5), kGreenPixel);
  EXPECT_EQ(screen.at(25, 5), kBluePixel);
  EXPECT_EQ(screen.at(45, 5), kBluePixel);
}

TEST(Variants, AnInstancesOwnChoiceWins) {
  Screen screen(two_gears());
  screen.scene.set_variant("gear", "D");
  screen.scene.set_variant(screen["right"], "gear", "P");
  EXPECT_EQ(screen.at(5, 5), kGreenPixel);
  EXPECT_EQ(screen.at(25, 5), kRedPixel);
}

TEST(Variants, AHandleCoversNodesOfOtherVariants) {
  Screen screen(two_gears());
  screen.scene.set_style(screen["letter D"], {.fill = kBlue});
  EXPECT_EQ(screen.at(5, 5), kRedPixel);
  screen.scene.set_variant("gear", "D");
  EXPECT_EQ(screen.at(5, 5), kBluePixel);
}

TEST(Variants, OneThatWouldHoldItselfIsAnError) {
  const Node nested =
      variant("Gear", "gear=D", box("", kTen, {}, {instance("inner", gear("P", kRed))}));
  const Resources resources =
      resources_of({root({instance("outer", gear("P", kRed))}), gear("P", kRed), nested});
  Screen screen(resources);
  screen.scene.set_variant("gear", "D");
  EXPECT_THAT(screen.problems(), HasSubstr("itself"));
  EXPECT_TRUE(Catalog::of(resources, "root"));
}

TEST(Variants, AComponentRecoversFromAValueThatItsSetLacks) {
  Screen screen(two_gears());
  screen.scene.set_replacement(screen["left"], Component{.name = "Gear"});
  screen.scene.set_variant("gear", "X");
  EXPECT_THAT(screen.problems(), HasSubstr("no variant 'gear=X'"));
  screen.scene.set_variant("gear", "D");
  EXPECT_EQ(screen.at(5, 5), kGreenPixel);
}

TEST(Replacement, FillsTheBoxOfAHuggingNode) {
  Node slot = row("slot", {10, 10}, {box("old", {0, 0, 30, 20}, kRed)});
  slot.designed_box = {10, 10, 40, 30};
  Screen filled({root({slot}), box("icon", kTen, kGreen)});
  filled.scene.set_replacement(filled["slot"], Component{.name = "icon"});
  EXPECT_EQ(filled.bounds("icon"), slot.designed_box);
  EXPECT_EQ(filled.at(39, 29), kGreenPixel);
  filled.scene.set_replacement(filled["slot"], std::nullopt);
  EXPECT_EQ(filled.at(39, 29), kRedPixel);
}

TEST(Replacement, NamesUnknownComponentsAndCycles) {
  Screen screen({root({box("slot", kTen)}), box("icon", kTen)});
  screen.scene.set_replacement(screen["slot"], Component{.name = "ikon"});
  EXPECT_THAT(screen.problems(), HasSubstr("the nearest is 'icon'"));
  screen.scene.set_replacement(screen["slot"], Component{.name = "root"});
  EXPECT_THAT(screen.problems(), HasSubstr("a cycle of components"));
}

TEST(Lists, ItemsHaveTheirOwnSettingsAndScrollWithinTheirExtent) {
  Node list = box("list", {0, 0, 20, 10});
  list.style.clips = true;
  Screen screen({root({list}), box("chip", {70, 70, 80, 80}, kWhite)});
  screen.scene.set_children(screen["list"],
                            {{chip("a", kRed), chip("b", kGreen), chip("c", kBlue)}});
  EXPECT_EQ(screen.at(15, 5), kGreenPixel);
  EXPECT_EQ(screen.at(25, 5), kWhitePixel);
  screen.scene.set_scroll(screen["list"], {500, 500});
  EXPECT_EQ(screen.at(15, 5), kBluePixel);
}

TEST(Lists, AGridWrapsIntoEqualTracksAndEndsInItsOverflowView) {
  Node list = box("list", {0, 0, 90, 90});
  list.layout.gap = 10;
  list.list = {.max_children = 3, .overflow_view = "more", .grid = {{.tracks = 2}}};
  list.list->grid->spans.push_back({.node_name = "more", .tracks = 0});
  Screen screen({root({list}), box("chip", kTen, kWhite), box("more", kTen, kBlue)});
  screen.scene.set_children(screen["list"], std::vector(5, chip("", kRed)));
  EXPECT_EQ(screen.at(38, 5), kRedPixel);
  EXPECT_EQ(screen.at(45, 5), kWhitePixel);
  EXPECT_EQ(screen.at(88, 5), kRedPixel);
  EXPECT_EQ(screen.at(88, 15), kBluePixel);
  EXPECT_EQ(screen.at(5, 25), kWhitePixel);
}

TEST(Variables, FollowModesAliasesAndTheAppsValues) {
  design::Variables variables;
  variables.collections["c"] = {"theme", "d", {{"Day", "d"}, {"Night", "n"}}};
  variables.variables["base"] = {"colors/base", "c", {{"d", kRed}, {"n", kGreen}}};
  variables.variables["card"] = {
      "card", "c", {{"d", design::Alias{"base"}}, {"n", design::Alias{"base"}}}};
  const auto bound = [](float x, const std::string& variable) {
    Node node = box(variable, {x, 0, x + 10, 10});
    node.style.fills = {{.source = design::Bound<Color>{kWhite, variable}}};
    return node;
  };
  Screen screen(resources_of({root({bound(0, "card"), bound(10, "not in the file")})}, variables));
  EXPECT_EQ(screen.at(5, 5), kRedPixel);
  screen.scene.set_mode("theme", "Night");
  EXPECT_EQ(screen.at(5, 5), kGreenPixel);
  screen.scene.set_variable("colors/base", kBlue);
  screen.scene.set_variable("not in the file", kRed);
  EXPECT_EQ(screen.at(5, 5), kBluePixel);
  EXPECT_EQ(screen.at(15, 5), kRedPixel);
}

TEST(Variables, GiveOpacityInPercent) {
  design::Variables variables;
  variables.collections["c"] = {"theme", "d", {{"Day", "d"}, {"Night", "n"}}};
  variables.variables["dim"] = {"dim", "c", {{"d", 100.0F}, {"n", 20.0F}}};
  Node node = box("lamp", kTen, kRed);
  node.style.opacity = {1, "dim"};
  Screen screen(resources_of({root({node})}, variables));
  EXPECT_EQ(screen.at(5, 5), kRedPixel);
  screen.scene.set_mode("theme", "Night");
  EXPECT_EQ(screen.at(5, 5), 0xffffcccc);
}

TEST(Overlays, LieAboveTheRootCentredOrWhereTold) {
  Screen screen({root({box("under", {0, 0, 100, 100}, kRed)}), box("alert", kTen, kGreen)});
  screen.scene.set_overlays({{.component = {.name = "alert"}}});
  EXPECT_EQ(screen.bounds("alert"), (Rect{45, 45, 55, 55}));
  EXPECT_EQ(screen.at(50, 50), kGreenPixel);
  screen.scene.set_overlays({{.component = {.name = "alert"}, .position = Point{80, 0}}});
  EXPECT_EQ(screen.at(85, 5), kGreenPixel);
  EXPECT_EQ(screen.scene.size(), (Size{kSide, kSide}));
}

TEST(Output, TurnsAndScalesThePicture) {
  Screen screen({root({box("corner", kTen, kRed)})});
  screen.scene.set_output(
      Transform::translate({100, 0}) * Transform::rotate(90) * Transform::scale(2, 2),
      Size{50, 50});
  EXPECT_EQ(screen.bounds("corner"), (Rect{80, 0, 100, 20}));
  EXPECT_EQ(screen.at(90, 10), kRedPixel);
  EXPECT_EQ(screen.scene.size(), (Size{50, 50}));
}

TEST(Problems, AreReportedOnceAndNotWhileHidden) {
  Node photo = box("photo", kTen);
  photo.style.fills = {{.source = design::ImagePaint{.key = "lost"}}};
  Screen screen({root({photo})});
  screen.scene.set_visibility(screen["photo"], Visibility::Gone);
  EXPECT_EQ(screen.problems(), "");
  screen.scene.set_visibility(screen["photo"], Visibility::Shown);
  EXPECT_THAT(screen.problems(), HasSubstr(R"("root" > "photo": the image 'lost')"));
  EXPECT_EQ(screen.problems(), "");
}

TEST(Catalog, TellsNodesThatMeetFromThoseOfDifferentVariants) {
  const auto state = [](const std::string& value) {
    return variant("Card", "state=" + value, box("", kTen, {}, {label("#title", {}, value)}));
  };
  const auto catalog_of = [&](std::vector<Node> shown) {
    return Catalog::of(resources_of({root(std::move(shown)), state("a"), state("b")}), "root")
        .value();
  };
  const Catalog one = catalog_of({instance("card", state("a"))});
  const std::vector<std::size_t> titles = one.find({"#title"});
  ASSERT_EQ(titles.size(), 2U);
  EXPECT_FALSE(one.can_show_several(titles));
  EXPECT_TRUE(one.entries()[titles[1]].placeholder);
  EXPECT_FALSE(one.entries()[titles[1]].in_designed_picture);
  EXPECT_EQ(describe(one.path_of(titles[1])), R"("root" > "card" > "#title")");
  EXPECT_THAT(one.entries()[1].variant_properties.at("state"), testing::ElementsAre("a", "b"));

  const Catalog two = catalog_of({instance("card", state("a")), instance("other", state("a"))});
  EXPECT_TRUE(two.can_show_several(two.find({"#title"})));
  EXPECT_FALSE(two.can_show_several(two.find({"other", "#title"})));
}

}  // namespace
}  // namespace steadylight::scene
