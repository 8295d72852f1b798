#include "design/figma/value.h"
#include "design/reading.h"
#include "files.h"
#include "support/program.h"

namespace steadylight::design {
namespace {

using Rest = DesignTest;

std::string one_layer(std::string_view members) {
  return rest_file(
      fmt::format("{{'id': '1:1', 'name': 'it', 'size': {{'x': 200, 'y': 100}}, "
                  "'relativeTransform': [[1, 0, 0], [0, 1, 0]], {}}}",
                  members));
}

TEST_F(Rest, AnyFrameOfEitherFormIsARoot) {
  const std::string tree = R"({"id": "1:1", "name": "outer", "type": "FRAME", "children": [
      {"id": "1:2", "name": "inner", "type": "FRAME", "visible": false},
      {"id": "1:3", "name": "outer", "type": "FRAME"}, {"id": "1:4", "type": "VECTOR"}]})";
  const std::string nodes_form = R"({"nodes": {"1:1": {"document": )" + tree + "}}}";
  for (const std::string& file :
       {rest_file(tree), "\xEF\xBB\xBF\r\n" + rest_file(tree), nodes_form}) {
    EXPECT_EQ(open_view(file, "outer").id, "1:1");
    EXPECT_TRUE(value_of(document->view("inner"))->visible.value);
    EXPECT_EQ(value_of(document->view("1:4"))->geometry.kind, ShapeKind::Vector);
    EXPECT_TRUE(fails_with(document->view("Iner"), "the nearest is 'inner'"));
  }
}

TEST_F(Rest, ALayerInAMirroredFrameIsMirroredAsARoot) {
  const Node& root = open_view(one_layer(R"('type': 'FRAME', 'children': [
      {'type': 'FRAME', 'relativeTransform': [[-1, 0, 50], [0, 1, 0]],
       'children': [{'id': '1:3', 'type': 'VECTOR', 'size': {'x': 8, 'y': 4}}]}])"),
                               "1:3");
  EXPECT_EQ(root.transform.map({0, 0}), (Point{8, 0}));
}

TEST_F(Rest, APathWithoutStrokeGeometryIsACentreLine) {
  const Node& node = open_view(one_layer(R"('type': 'VECTOR', 'strokes': [{'type': 'SOLID'}],
      'fillGeometry': [{'path': 'M1e1,-.5 20 0v5'}])"),
                               "it");
  const auto points = node.geometry.centre_lines.at(0).path->points();
  EXPECT_EQ(std::vector(points.begin(), points.end()),
            (std::vector<Point>{{10, -0.5F}, {20, 0}, {20, 5}}));
}

TEST_F(Rest, PaintsArePlacedAsInFigma) {
  const Node& node = open_view(one_layer(R"('type': 'RECTANGLE', 'fills': [
      {'type': 'SOLID', 'visible': false},
      {'type': 'GRADIENT_DIAMOND', 'blendMode': 'SCREEN', 'gradientStops': [{}, {'position': 1}],
       'gradientHandlePositions': [{'x': 0.5, 'y': 0.5}, {'x': 1, 'y': 0.5}, {'x': 0.5, 'y': 1}]},
      {'type': 'IMAGE', 'imageRef': 'a', 'scaleMode': 'STRETCH',
       'imageTransform': [[0.5, 0, 0.5], [0, 1, 0]]},
      {'type': 'IMAGE', 'imageRef': 'a', 'scaleMode': 'FIT', 'rotation': 90}])"),
                               "it");
  const Paints& fills = node.style.fills;
  ASSERT_EQ(fills.size(), 3U);
  EXPECT_EQ(fills[0].blend, BlendMode::Screen);
  EXPECT_EQ(std::get<GradientPaint>(fills[0].source).placement(node.size),
            (Transform{100, 0, 0, 50, 100, 50}));
  const auto placed = [&](int index, Rect part) {
    return std::get<ImagePaint>(fills[index].source).placement({16, 8}, node.size).map_bounds(part);
  };
  EXPECT_EQ(placed(1, {8, 0, 16, 8}), (Rect{0, 0, 200, 100}));
  EXPECT_EQ(placed(2, {0, 0, 16, 8}), (Rect{75, 0, 125, 100}));
}

TEST_F(Rest, AGroupFollowsTheConstraintsOfItsLayers) {
  const Node& frame = open_view(one_layer(R"('type': 'FRAME', 'children': [
      {'type': 'GROUP', 'constraints': {'horizontal': 'LEFT', 'vertical': 'TOP'}, 'children': [
        {'type': 'FRAME', 'constraints': {'horizontal': 'RIGHT', 'vertical': 'TOP'}},
        {'type': 'FRAME', 'constraints': {'horizontal': 'RIGHT', 'vertical': 'BOTTOM'}}]}])"),
                                "it");
  const Length pinned = Length::points(0);
  EXPECT_EQ(frame.children.at(0).layout.inset,
            (Sides<Length>{.top = pinned, .right = pinned, .bottom = pinned}));
}

TEST_F(Rest, ReadsTrimIndentAndTheLineHeightsOfRuns) {
  const Node& node = open_view(one_layer(R"('type': 'TEXT', 'characters': 'ab',
      'style': {'leadingTrim': 'CAP_HEIGHT', 'paragraphIndent': 8, 'fontStyle': 'Expanded Bold'},
      'characterStyleOverrides': [0, 1], 'styleOverrideTable': {'1': {'lineHeightPx': 50}})"),
                               "it");
  EXPECT_TRUE(node.text->trims_to_capitals);
  EXPECT_EQ(node.text->paragraph_indent, 8);
  EXPECT_EQ(node.text->style.width, 125);
  EXPECT_EQ(node.text->runs.at(1).line_height, (LineHeight{LineHeight::Unit::Points, 50}));
  EXPECT_TRUE(node.undrawn.empty());
}

TEST_F(Rest, WhatSticksOutOfAFrameCastsItsShadowToo) {
  const auto shadow_with = [&](int child_width) {
    return open_view(one_layer(fmt::format(
                         "'type': 'FRAME', 'fills': [{0}], 'effects': [{{'type': 'DROP_SHADOW'}}], "
                         "'children': "
                         "[{{'type': 'RECTANGLE', 'fills': [{0}], 'size': {{'x': {1}, 'y': 9}}}}]",
                         "{'type': 'SOLID', 'color': {'r': 1}}", child_width)),
                     "it")
        .style.shadows.at(0);
  };
  EXPECT_FALSE(shadow_with(200).cast_by_content);
  EXPECT_TRUE(shadow_with(210).cast_by_content);
}

TEST_F(Rest, NamesEachSettingThatIsNotDrawn) {
  const std::map<std::string, std::string> settings{
      {"the blend mode PLUS", "'blendMode': 'PLUS'"},
      {"the layoutMode SPIRAL", "'layoutMode': 'SPIRAL'"},
      {"a variable for skew", "'boundVariables': {'skew': {'id': 'v'}}"},
      {"the repeats of a transform", "'transformModifiers': [{}]"},
      {"the animation of a GIF", "'fills': [{'type': 'IMAGE', 'imageRef': 'a', 'gifRef': 'b'}]"},
      {"a brush or dynamic stroke",
       "'strokes': [{'type': 'SOLID'}], 'complexStrokeProperties': {'strokeType': 'BRUSH'}"}};
  for (const auto& [note, members] : settings) {
    EXPECT_EQ(open_view(one_layer("'type': 'FRAME', " + members), "it").undrawn, std::vector{note});
  }
}

TEST_F(Rest, AMemberOfTheWrongTypeIsAnError) {
  const std::map<std::string, std::string> mistakes{
      {"'visible' must be true or false", "'visible': 'false'"},
      {"'layoutMode' must be a string", "'layoutMode': 1"},
      {"'paddingLeft' must be a number", "'paddingLeft': true"},
      {"'fills' must be a list", "'fills': {'type': 'SOLID'}"},
      {"'fills': item 2: 'color' must be an object", "'fills': [{}, {'color': '#fff'}]"},
      {"'strokeDashes': item 1 must be a number", "'strokeDashes': ['4']"},
      {"'imageTransform': item 1: item 1 must", "'fills': [{'imageTransform': [['1']]}]"},
      {"'styleOverrideTable': '1': 'italic' must", "'styleOverrideTable': {'1': {'italic': 1}}"},
      {"'boundVariables': 'opacity' must be an object", "'boundVariables': {'opacity': 'v'}"},
      {"'children' must be a list", "'children': {}"},
      {"each child must be an object", "'children': [3]"}};
  for (const auto& [cause, members] : mistakes) {
    const auto view =
        try_open(one_layer("'type': 'FRAME', " + members)).and_then([](const Document& opened) {
          return opened.view("it");
        });
    EXPECT_TRUE(fails_with(view, "the layer 'it' (1:1): "));
    EXPECT_TRUE(fails_with(view, cause));
  }
}

TEST_F(Rest, AShapeWithoutAFillNeitherMasksNorBlursItsInside) {
  const std::string ring = "'type': 'ELLIPSE', 'strokes': [{'type': 'SOLID'}], ";
  const std::string mask = one_layer(ring + "'isMask': true, 'maskType': 'VECTOR'");
  EXPECT_TRUE(open_view(mask, "it").style.fills.empty());
  const std::string blur =
      one_layer(ring + "'effects': [{'type': 'BACKGROUND_BLUR', 'radius': 4}]");
  EXPECT_EQ(open_view(blur, "it").style.backdrop_blur_sigma, 0);
}

TEST_F(Rest, RunsCountCharactersAndNotBytes) {
  const Text& text = *open_view(one_layer(R"('type': 'TEXT', 'characters': '9°Cx',
      'style': {'fontSize': 40, 'fontFamily': 'Inter'}, 'characterStyleOverrides': [0, 7, 7],
      'styleOverrideTable': {'7': {'fontSize': 20}})"),
                                "it")
                          .text;
  ASSERT_EQ(text.runs.size(), 3U);
  EXPECT_EQ(text.runs[1].length, 3U);
  EXPECT_EQ(text.runs[1].style.size.value, 20);
  EXPECT_EQ(text.runs[1].style.family, "Inter");
  EXPECT_EQ(text.runs[2].style.size.value, 40);
}

TEST_F(Rest, ReadsThePlugInsListsAndAnimations) {
  const Node& node = open_view(
      one_layer(
          R"('type': 'FRAME', 'sharedPluginData': {'designcompose': {
      'vsw-extended-auto-layout': '{\'layout\': \'fixedRows\', \'limitContent\': true,)"
          R"(\'limitContentData\': {\'maxNumItems\': 5}, \'gridLayoutData\': {\'columnsRows\': 3}}',
      'squoosh': '{\'override\': \'Custom\', \'spec\': {\'animation\': {\'Smooth\':)"
          R"({\'duration\': {\'secs\': 1, \'nanos\': 500000000}, \'easing\': \'Linear\',)"
          R"(\'repeat_type\': {\'Repeat\': 2}}}, \'interrupt_type\': \'Complete\'}}'}})"),
      "it");
  EXPECT_EQ(node.list.value().max_children, 5);
  EXPECT_EQ(node.list->grid.value().tracks, 3);
  EXPECT_FALSE(node.list->grid->of_columns);
  EXPECT_EQ(node.animation.value().transition, (Transition{Bezier(), 1.5F}));
  EXPECT_EQ(node.animation->repeats, 2U);
  EXPECT_EQ(node.animation->interrupted_at, 1);
}

TEST_F(Rest, NamesWhatCannotBeDrawn) {
  const Node& node = open_view(one_layer(R"('type': 'FRAME', 'fills': [{'type': 'VIDEO'}],
      'effects': [{'type': 'GLASS'}, {'type': 'NOISE', 'visible': false}],
      'sharedPluginData': {'designcompose': {'vsw-meter-data': '{cut'}})"),
                               "it");
  EXPECT_EQ(node.undrawn,
            (std::vector<std::string>{"a paint of type VIDEO", "an effect of type GLASS",
                                      "the plug-in data 'vsw-meter-data', which is no JSON"}));
}

TEST_F(Rest, ASwapKeepsWhatTheInstanceChangedAndNothingElse) {
  const auto part = [](std::string_view words, int size, int red) {
    return fmt::format(
        "'children': [{{'name': 'label', 'type': 'TEXT', 'characters': '{}', 'style': "
        "{{'fontSize': "
        "{}}}, 'fills': [{{'type': 'SOLID', 'color': {{'r': {}}}}}]}}]",
        words, size, red);
  };
  const Node& instance = open_view(
      rest_file(fmt::format("{{'name': 'it', 'type': 'INSTANCE', 'componentId': '2:1', {}}}, "
                            "{{'name': 'set', 'id': '2:0', 'type': 'COMPONENT_SET', 'children': ["
                            "{{'id': '2:1', 'name': 'on=no', 'type': 'COMPONENT', {}}}, "
                            "{{'id': '2:2', 'name': 'on = yes', 'type': 'COMPONENT', {}}}]}}",
                            part("mine", 10, 0), part("off", 10, 0), part("on", 20, 1))),
      "it");
  const Node& label = swapped(instance, {{"on", "yes"}}).children.at(0);
  EXPECT_EQ(label.text->content.value, "mine");
  EXPECT_EQ(label.text->style.size.value, 20);
  EXPECT_EQ(color_of(label).r, 1);
  EXPECT_FALSE(label.text->has_designed_size);
  EXPECT_EQ(value_of(document->view("set"))->id, "2:1");
  EXPECT_TRUE(fails_with(document->view("set", {{"on", "maybe"}}), "has no variant 'on=maybe'"));
}

TEST_F(Rest, TheExampleHasMetersAnimatedModesAndThemes) {
  document = value_of(open_document(test::source_path("examples/cluster/cluster.json")));
  const Node& root = *value_of(document->view("#cluster"));
  EXPECT_EQ(node_named(root, "#speed-needle").meter, (Meter{MeterKind::Rotation, 150, 390}));
  EXPECT_EQ(node_named(root, "#drive-mode").variant_changes.at(0).transition.seconds, 0.35F);
  const Variables& variables = document->variables();
  const auto& ink = std::get<Bound<Color>>(node_named(root, "#speed").style.fills[0].source);
  EXPECT_GT(variables.resolve(ink, {}).r, 0.9F);
  EXPECT_LT(variables.resolve(ink, value_of(variables.modes_by_name({{"theme", "Day"}}))).r, 0.1F);
}

TEST_F(Rest, TheExampleIsWhatItsScriptWrites) {
  const std::string script = test::source_path("examples/cluster/design/make_design.py");
  ASSERT_EQ(test::Process({"/usr/bin/python3", "-B", script, folder.path()}).wait().status, 0);
  for (const std::string name : {"cluster.json", "cluster.variables.json"}) {
    const std::string kept = test::source_path("examples/cluster/" + name);
    EXPECT_EQ(test::Process({"cmp", folder.path(name), kept}).wait().status, 0) << name;
  }
}

TEST_F(Rest, ABadFileEndsInspectWithItsCause) {
  std::string deep;
  for (int i = 0; i < kMaxDepth; ++i) deep = fmt::format("{{'children': [{}]}}", deep);
  const std::map<std::string, std::string> files{
      {"the file is empty", ""},
      {"not a design", "\x89PNG"},
      {"Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n"},
      {"UTF-16", "\xFF\xFE{"},
      {"cut short", rest_file("").substr(0, 30)},
      {"neither 'document' nor 'nodes'", R"({"a": 1})"},
      {"403 Invalid token", R"({"status": 403, "err": "Invalid token"})"},
      {"did not find the node 1:2", R"({"nodes": {"1:2": null}})"},
      {"view 'it': a path lacks a number", one_layer("'fillGeometry': [{'path': 'M1'}]")},
      {"'opacity' must be a number", one_layer("'opacity': '0.5'")},
      {"'r' must be a number", one_layer("'fills': [{'type': 'SOLID', 'color': {'r': null}}]")},
      {"nested over 128 deep", rest_file(deep)}};
  for (const auto& [cause, content] : files) {
    const test::Outcome outcome = test::run_program({"inspect", folder.write("bad.fig", content)});
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_NE(outcome.err.find("bad.fig: "), std::string::npos) << outcome.err;
    EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
  }
  EXPECT_TRUE(fails_with(open_document(folder.path("absent")), "No such file"));
}

TEST_F(Rest, InspectKeepsALayersNameAsText) {
  const std::string path = folder.write("a.json", rest_file(R"({'name': 'root', 'type': 'FRAME',
      'children': [{'id': '1:2', 'name': '#a\u001b\n\\', 'type': 'STICKY'}]})"));
  const figma::Json json =
      value_of(figma::parse_json(test::run_program({"inspect", "--json", path}).out));
  EXPECT_EQ(json.root["roots"].at(0)["name"].text, "root");
  EXPECT_EQ(json.root["placeholders"].at(0)["name"].text, "#a\x1b\n\\");
  EXPECT_EQ(json.root["cannot_draw"].at(0)["what"].text, "a layer of type STICKY");
  const std::string listing = test::run_program({"inspect", path}).out;
  EXPECT_NE(listing.find("(1:2) in root: a layer of type STICKY"), std::string::npos) << listing;
  EXPECT_EQ(listing.find('\x1b'), std::string::npos);
}

}  // namespace
}  // namespace steadylight::design
