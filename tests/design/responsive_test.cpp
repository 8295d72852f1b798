#include <ranges>

#include "design/summary.h"
#include "files.h"
#include "scene/scene.h"

// Figma files whose layout follows variables, a grid, or a new size.
namespace steadylight::design {
namespace {

std::string layer(std::string_view name, Rect box, std::string_view members = "'type': 'FRAME'") {
  return fmt::format(
      "{{'id': '{0}', 'name': '{0}', 'size': {{'x': {1}, 'y': {2}}}, "
      "'relativeTransform': [[1, 0, {3}], [0, 1, {4}]], {5}}}",
      name, box.width(), box.height(), box.left, box.top, members);
}

/// A node change of a .fig file. Siblings sort by name.
std::string record(std::string_view id, std::string_view parent, std::string_view name, Rect box,
                   std::string_view members) {
  return fmt::format(
      "{{'guid': '{0}', 'parentIndex': {{'guid': '{1}', 'position': '{2}'}}, 'name': '{2}', "
      "'size': {{'x': {3}, 'y': {4}}}, 'transform': {{'m02': {5}, 'm12': {6}}}, {7}}}",
      id, parent, name, box.width(), box.height(), box.left, box.top, members);
}

std::string consumes(std::string_view field, std::string_view variable) {
  return fmt::format(
      "'variableConsumptionMap': {{'entries': [{{'variableField': '{}', 'variableData': "
      "{{'value': {{'alias': {{'guid': '{}'}}}}}}}}]}}",
      field, variable);
}

class Responsive : public DesignTest {
 protected:
  void show(std::string_view file) {
    resources = value_of(scene::Resources::open({.design = folder.write("design", file)}));
    scene = value_of(scene::Scene::create(resources, {.root = "root", .animated = false}));
  }
  Rect bounds(const std::string& name) {
    const scene::Handle node = scene->select({name});
    scene->resolve({}, patch);
    return scene->bounds(node).value_or(Rect::none());
  }
  std::vector<std::string> undrawn() const {
    std::vector<std::string> all;
    for (const auto& note : value_of(summarize(*resources.document)).undrawn)
      all.push_back(note.what);
    return all;
  }
  /// What the last patch draws last.
  displaylist::Draw last_draw() {
    scene->resolve({}, patch);
    for (const displaylist::Change& change : std::views::reverse(patch)) {
      const auto* set = std::get_if<displaylist::SetItem>(&change);
      if (const auto* draw = set ? std::get_if<displaylist::Draw>(&set->item) : nullptr)
        return *draw;
    }
    return {};
  }

  scene::Resources resources;
  std::optional<scene::Scene> scene;
  displaylist::Patch patch;
};

TEST_F(Responsive, SizesSpacingAndPaddingFollowVariablesAndComeBack) {
  show(rest_file(
      layer("root", {0, 0, 54, 20},
            "'type': 'FRAME', 'layoutMode': 'HORIZONTAL', 'itemSpacing': 4, 'paddingLeft': 10, "
            "'boundVariables': {'itemSpacing': {'id': 'gap'}, 'paddingLeft': {'id': 'pad'}, "
            "'minHeight': {'id': 'least'}}, 'children': [" +
                layer("a", {10, 0, 30, 20},
                      "'type': 'FRAME', 'boundVariables': {'size': {'x': {'id': 'w'}}}") +
                "," + layer("b", {34, 0, 54, 20}) + "]")));
  EXPECT_EQ(bounds("b"), (Rect{34, 0, 54, 20}));
  scene->customize({.variables = {{"gap", 8.0F}, {"pad", 1.0F}, {"w", 50.0F}, {"least", 33.0F}}});
  EXPECT_EQ(bounds("b"), (Rect{59, 0, 79, 20}));
  EXPECT_EQ(bounds("root"), (Rect{0, 0, 79, 33}));
  scene->customize({.variables = {{"gap", std::string("of another type")}}});
  EXPECT_EQ(bounds("root"), (Rect{0, 0, 54, 20}));
  EXPECT_TRUE(undrawn().empty());
}

TEST_F(Responsive, AStrokeOfNoWeightGrowsWithItsVariable) {
  show(rest_file(layer("root", {0, 0, 50, 50},
                       "'type': 'ELLIPSE', 'strokes': [{'type': 'SOLID'}], 'strokeWeight': 0, "
                       "'boundVariables': {'strokeWeight': {'id': 'line'}}")));
  scene->set_variable("line", 6.0F);
  EXPECT_EQ(last_draw().stroke.value().width, 6);
}

TEST_F(Responsive, LetterSpacingAndLineHeightFollowVariables) {
  show(rest_file(
      layer("root", {0, 0, 30, 20},
            "'type': 'TEXT', 'characters': 'abc', 'style': {'fontSize': 16, "
            "'fontFamily': 'Inter', 'lineHeightPx': 20, 'textAutoResize': 'WIDTH_AND_HEIGHT'}, "
            "'boundVariables': {'letterSpacing': [{'id': 'track'}], "
            "'lineHeight': [{'id': 'lead'}]}")));
  scene->set_variable("lead", 40.0F);
  const Rect plain = bounds("root");
  EXPECT_EQ(plain.height(), 40);
  scene->set_variable("track", 10.0F);
  EXPECT_NEAR(bounds("root").width(), plain.width() + 20, 1);
}

TEST_F(Responsive, AVariablePicksAVariantUnlessTheAppDoes) {
  const auto variant = [](std::string_view name, float width) {
    return layer(name, {0, 0, width, 9}, "'type': 'COMPONENT'");
  };
  show(rest_file(
      layer("root", {0, 0, 10, 9},
            "'type': 'INSTANCE', 'componentId': 'on=False', 'componentProperties': {'on': "
            "{'type': 'VARIANT', 'boundVariables': {'value': {'id': 'night'}}}}") +
      ", {'name': 'set', 'type': 'COMPONENT_SET', 'children': [" + variant("on=False", 10) + "," +
      variant("on=True", 70) + "]}"));
  scene->set_variable("night", true);
  EXPECT_EQ(bounds("root").width(), 70);
  scene->set_variant("on", "False");
  EXPECT_EQ(bounds("root").width(), 10);
}

TEST_F(Responsive, ARootTakesTheModesOfTheSectionAboutIt) {
  const std::string file = rest_file(
      "{'type': 'SECTION', 'explicitVariableModes': {'theme': 'night', 'unit': 'mph'}, 'children': "
      "[{'type': 'FRAME', 'name': 'root', 'explicitVariableModes': {'unit': 'km'}}]}");
  EXPECT_EQ(open_view(file, "root").modes, (Modes{{"theme", "night"}, {"unit", "km"}}));
}

std::string grid_of(std::string_view columns) {
  return rest_file(layer(
      "root", {0, 0, 220, 65},
      fmt::format(
          "'type': 'FRAME', 'layoutMode': 'GRID', 'paddingLeft': 10, 'gridColumnGap': 10, "
          "'gridRowGap': 5, 'layoutSizingHorizontal': 'FIXED', 'layoutSizingVertical': 'HUG', "
          "'gridColumnsSizing': '{}', 'gridRowsSizing': ' fit-content(100%) 40px', "
          "'children': [{}, {}, {}]",
          columns, layer("icon", {10, 0, 30, 20}),
          layer("end", {200, 0, 220, 10},
                "'type': 'FRAME', 'gridColumnAnchorIndex': 2, 'gridChildHorizontalAlign': 'MAX'"),
          layer("wide", {60, 25, 220, 65},
                "'type': 'FRAME', 'gridRowAnchorIndex': 1, 'gridColumnAnchorIndex': 1, "
                "'gridColumnSpan': 2, 'layoutSizingHorizontal': 'FILL', "
                "'layoutSizingVertical': 'FILL'"))));
}

TEST_F(Responsive, AGridSharesOutItsWidthAndHugsItsRows) {
  show(grid_of("40px repeat(2,minmax(0, 1fr))"));
  EXPECT_TRUE(undrawn().empty());
  EXPECT_EQ(bounds("wide"), (Rect{60, 25, 220, 65}));
  scene->set_style(scene->select({"root"}), {.width = 320});
  scene->set_style(scene->select({"icon"}), {.height = 50});
  EXPECT_EQ(bounds("wide"), (Rect{60, 55, 320, 95}));
  EXPECT_EQ(bounds("end"), (Rect{300, 0, 320, 10}));
  EXPECT_EQ(bounds("root").height(), 95);
}

TEST_F(Responsive, ListItemsFillAGridRowByRow) {
  show(grid_of("40px 1fr 1fr"));
  const scene::Component item{.name = "icon"};
  scene->set_children(scene->select({"root"}), std::vector(7, item));
  EXPECT_EQ(bounds("icon"), (Rect{10, 0, 165, 90}));
}

TEST_F(Responsive, AGridThatItsTracksDoNotExplainKeepsItsPlacesAndIsNamed) {
  for (const char* columns :
       {"90px 1fr 1fr", "repeat(1e9,)", "minmax(", "repeat(99999, 1px 2px)"}) {
    show(grid_of(columns));
    EXPECT_EQ(bounds("wide"), (Rect{60, 25, 220, 65}));
    EXPECT_EQ(undrawn().size(), 1U) << columns;
  }
}

TEST_F(Responsive, AFigGridOrdersItsTracksByPosition) {
  show(fig_canvas(
      record("1:1", "0:1", "root", {0, 0, 100, 30},
             "'type': 'FRAME', 'stackMode': 'GRID', 'stackPrimarySizing': 'FIXED', 'gridColumns': "
             "{'entries': [{'id': '7:2', 'position': 'b'}, {'id': '7:1', 'position': 'a'}]}, "
             "'gridRows': {'entries': [{'id': '8:1', 'position': 'a'}]}, 'gridColumnsSizing': "
             "{'entries': [{'id': '7:2', 'trackSize': {'maxSizing': {'type': 'FIXED', 'value': "
             "30}}}]}") +
      "," +
      record("1:2", "1:1", "cell", {70, 0, 80, 10},
             "'type': 'FRAME', 'gridColumnAnchor': '7:2', 'gridRowAnchor': '8:1'")));
  scene->set_style(scene->select({"root"}), {.width = 200});
  EXPECT_EQ(bounds("cell"), (Rect{170, 0, 180, 10}));
}

TEST_F(Responsive, AFigInstanceInAnotherModeIsPaddedOnce) {
  const std::string stack = "'stackMode': 'HORIZONTAL', 'stackHorizontalPadding': 4, " +
                            consumes("STACK_PADDING_LEFT", "9:2");
  show(fig_canvas(
      record("9:1", "0:1", "density", {},
             "'type': 'VARIABLE_SET', 'variableSetModes': [{'id': '5:1', 'name': 'tight', "
             "'sortPosition': 'a'}, {'id': '5:2', 'name': 'loose', 'sortPosition': 'b'}]") +
      "," +
      record("9:2", "0:1", "pad", {},
             "'type': 'VARIABLE', 'variableSetID': {'guid': '9:1'}, 'variableDataValues': "
             "{'entries': ["
             "{'modeID': '5:1', 'variableData': {'value': {'floatValue': 4}}}, "
             "{'modeID': '5:2', 'variableData': {'value': {'floatValue': 12}}}]}") +
      "," + record("2:1", "0:1", "chip", {0, 0, 14, 10}, "'type': 'SYMBOL', " + stack) + "," +
      record("2:2", "2:1", "dot", {4, 0, 14, 10}, "'type': 'ELLIPSE'") + "," +
      record(
          "1:1", "0:1", "root", {0, 0, 22, 10},
          "'type': 'INSTANCE', 'symbolData': {'symbolID': '2:1'}, 'derivedSymbolData': "
          "[{'guidPath': {'guids': ['2:2']}, 'transform': {'m02': 12}}], 'variableModeBySetMap': "
          "{'entries': [{'variableSetID': {'guid': '9:1'}, 'variableModeID': '5:2'}]}, " +
              stack)));
  EXPECT_EQ(bounds("dot").left, 12);
  scene->set_mode("density", "tight");
  EXPECT_EQ(bounds("dot").left, 4);
  EXPECT_EQ(bounds("root").width(), 14);
}

TEST_F(Responsive, AFigTextKeepsItsAxesAndNamesWhatItLoses) {
  show(fig_canvas(record(
      "1:1", "0:1", "root", {0, 0, 9, 9},
      "'type': 'TEXT', 'fontName': {'style': 'Condensed SemiBold Italic'}, 'fontVariations': "
      "[{'axisTag': 5789784, 'value': -5}], 'textDecorationStyle': 'WAVY', " +
          consumes("ROTATION", "9:9"))));
  const TextStyle& style = value_of(resources.document->view("root"))->text->style;
  EXPECT_EQ(std::tuple(style.weight.value, style.width, style.italic),
            std::tuple(600.0F, 75.0F, true));
  EXPECT_EQ(style.axes, (std::vector<FontAxis>{{std::string("\0XXX", 4), -5}}));
  EXPECT_EQ(undrawn(),
            (std::vector<std::string>{"a variable for ROTATION", "the style of an underline"}));
}

}  // namespace
}  // namespace steadylight::design
