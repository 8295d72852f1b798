#include <protozero/pbf_writer.hpp>

#include "design/reading.h"
#include "files.h"

namespace steadylight::design {
namespace {

// Each gives one protobuf field. Fields join with +.
std::string nest(int field, const std::string& bytes) {
  std::string out;
  protozero::pbf_writer(out).add_bytes(field, bytes);
  return out;
}
std::string whole(int field, int value) {
  std::string out;
  protozero::pbf_writer(out).add_int32(field, value);
  return out;
}
std::string real(int field, float value) {
  std::string out;
  protozero::pbf_writer(out).add_float(field, value);
  return out;
}

std::string entry(int field, const std::string& key, const std::string& value) {
  return nest(field, nest(1, key) + nest(2, value));
}

/// A length and a message are a field without its tag.
std::string dcf_file(const std::string& definition, int version = 28) {
  return nest(1, whole(1, version) + nest(3, "Test")).substr(1) + nest(1, definition).substr(1);
}

std::string view_style(const std::string& layout, const std::string& look = "") {
  return nest(1, layout) + nest(2, look);
}

/// `content` holds the container's shape (1) and children (2).
std::string container(const std::string& name, const std::string& style = "",
                      const std::string& content = "") {
  return nest(2, "id " + name) + nest(3, name) + nest(8, style) + nest(9, nest(1, content));
}

std::string label(const std::string& name, const std::string& text) {
  return nest(3, name) + nest(9, nest(2, nest(1, text)));
}

std::string red_fill(int level) {
  return nest(7, nest(2, nest(1, whole(1, level) + whole(4, 255))));
}

std::string width_of(float points) {
  return nest(8, real(3, points));
}

std::string of_gear(const std::string& variant, const std::string& overrides = "") {
  return nest(4, nest(1, "id " + variant) + nest(2, variant) + nest(3, "#gear") + overrides);
}

std::string gear_variant(const std::string& variant, const std::string& style,
                         const std::string& content) {
  return entry(1, "variant:" + variant + "\x1F#gear",
               container(variant, style, content) + of_gear(variant));
}

std::string stage(const std::string& content, const std::string& style = "") {
  return entry(1, "name:#stage", container("#stage", style, content));
}

using Dcf = DesignTest;

TEST_F(Dcf, DecodesOnlyTheViewThatIsAskedFor) {
  const std::string bad_path = nest(1, nest(3, nest(1, nest(1, "\x01"))));
  const Node& good = open_view(
      dcf_file(stage("") + entry(1, "name:bad", container("bad", "", bad_path))), "#stage");
  EXPECT_EQ(&good, value_of(document->view("id #stage")));
  EXPECT_TRUE(fails_with(document->view("bad"), "view 'bad': a path has too few coordinates"));
}

TEST_F(Dcf, ARotatedViewIsLaidOutAtItsBoundingBox) {
  const std::string layout = width_of(100) + nest(10, real(3, 500)) + nest(14, real(1, 20));
  const Layout& read = open_view(dcf_file(stage("", view_style(layout))), "#stage").layout;
  EXPECT_EQ(read.width, Length::points(20));
  EXPECT_EQ(read.drawn_width, 100);
  EXPECT_TRUE(read.min_width.is_auto());
}

TEST_F(Dcf, ALinearGradientStaysSquareToItsDirection) {
  const std::string stops = nest(5, real(1, 1)) + nest(5, real(1, 0));
  const std::string fill = nest(7, nest(3, real(3, 1) + real(4, 1) + stops));
  const Node& root = open_view(dcf_file(stage("", view_style("", fill))), "#stage");
  const auto& gradient = std::get<GradientPaint>(root.style.fills.at(0).source);
  EXPECT_EQ(gradient.placement({200, 50}), (Transform{200, 50, -50, 200, 0, 0}));
  EXPECT_EQ(gradient.stops.front().position, 0);
}

TEST_F(Dcf, MeterAnglesBecomeClockwise) {
  const std::string arc = whole(1, 1) + real(2, 210) + real(3, -30) + whole(4, 1) + real(5, 10);
  EXPECT_EQ(open_view(dcf_file(stage("", view_style("", nest(39, nest(2, arc))))), "#stage").meter,
            (Meter{.kind = MeterKind::Arc, .start = -210, .end = 30, .step = 10}));
}

TEST_F(Dcf, AShaderIsNamedAndDrawnInItsFallbackColour) {
  const std::string shader =
      nest(43, nest(1, "half4 main") + nest(2, whole(3, 255) + whole(4, 255)));
  const Node& root = open_view(dcf_file(stage("", view_style("", red_fill(9) + shader))), "#stage");
  EXPECT_EQ(root.undrawn, std::vector<std::string>{"a shader fill"});
  EXPECT_EQ(color_of(root), (Color{0, 0, 1, 1}));
}

TEST_F(Dcf, ASwapKeepsTheInstancesNameSizeAndOverrides) {
  const std::string overrides = entry(5, "#gear", nest(1, view_style("", red_fill(255)))) +
                                entry(5, "title", nest(5, nest(2, nest(1, "mine"))));
  const std::string instance =
      container("#selector", view_style(width_of(70))) + of_gear("gear=P", overrides);
  const std::string variants =
      gear_variant("gear=P", view_style(width_of(50)), "") +
      gear_variant("gear=*", "", nest(2, label("any", ""))) +
      gear_variant("gear=R", view_style(width_of(60), red_fill(0) + real(10, 0.5F)),
                   nest(2, label("title", "theirs")));
  const Node& parked =
      open_view(dcf_file(stage(nest(2, instance)) + variants), "#stage").children[0];

  const Node& reverse = swapped(parked, {{"gear", "R"}, {"other", "x"}});
  EXPECT_EQ(reverse.name, "#selector");
  EXPECT_EQ(reverse.layout.width, Length::points(70));
  EXPECT_EQ(color_of(reverse).r, 1);
  EXPECT_EQ(reverse.style.opacity.value, 0.5F);
  EXPECT_EQ(node_named(reverse, "title").text->content.value, "mine");
  EXPECT_EQ(&reverse, &swapped(parked, {{"gear", "R"}}));
  EXPECT_EQ(&parked, &swapped(parked, {{"gear", "P"}}));
  EXPECT_EQ(swapped(parked, {{"gear", "D"}}).children.at(0).name, "any");
}

TEST_F(Dcf, AVariantThatHoldsItselfIsAnError) {
  const std::string parked = nest(2, container("inner") + of_gear("gear=P"));
  const Node& root = open_view(
      dcf_file(stage(parked) + gear_variant("gear=P", "", "") + gear_variant("gear=R", "", parked)),
      "#stage");
  const Node& inner = swapped(root.children[0], {{"gear", "R"}}).children[0];
  EXPECT_TRUE(fails_with(document->with_variant(inner, {{"gear", "R"}}),
                         "variant 'gear=R' of '#gear' holds itself"));
}

std::string variable(const std::string& name, const std::string& day, const std::string& night) {
  return entry(3, name,
               nest(2, name) + nest(5, "c") + nest(7, entry(1, "d", day) + entry(1, "n", night)));
}

std::string with_variables(const std::string& variables) {
  const std::string modes = nest(3, "d") + entry(4, "Day", "d") + entry(4, "Night", "n");
  return dcf_file(stage("") + nest(4, entry(1, "c", nest(2, "theme") + modes) + variables));
}

TEST_F(Dcf, AliasesFollowTheMode) {
  // Each refers to the other, but never in the same mode.
  open_view(with_variables(variable("a", real(2, 1), nest(5, "b")) +
                           variable("b", nest(5, "a"), real(2, 2))),
            "#stage");
  const Variables& all = document->variables();
  EXPECT_EQ(all.resolve(Bound<float>{9, "b"}, {}), 1);
  EXPECT_EQ(all.resolve(Bound<float>{9, "a"}, value_of(all.modes_by_name({{"theme", "Night"}}))),
            2);
  EXPECT_EQ(all.resolve(Bound<float>{9, "unknown"}, {}), 9);
  EXPECT_TRUE(fails_with(all.modes_by_name({{"theme", "nite"}}), "the nearest is 'Night'"));
}

TEST_F(Dcf, ACircleOfAliasesIsAnError) {
  EXPECT_TRUE(fails_with(try_open(with_variables(variable("a", real(2, 1), nest(5, "b")) +
                                                 variable("b", real(2, 1), nest(5, "a")))),
                         "in a circle: 'a' -> 'b' -> 'a'"));
}

TEST_F(Dcf, RefusesEveryCutAndOldVersions) {
  const std::string file = dcf_file(stage(nest(2, label("title", "text"))));
  for (std::size_t length = 2; length < file.size(); ++length) {
    EXPECT_TRUE(fails_with(try_open(file.substr(0, length)), "cut short")) << length;
  }
  EXPECT_TRUE(try_open(file + "{\"a tail\": 1}"));
  EXPECT_TRUE(fails_with(try_open(dcf_file("", 23)), "version 23 is older"));
  EXPECT_TRUE(fails_with(try_open(std::string("\x18\0\0\0rest", 8)), "version 24"));
}

TEST_F(Dcf, ACopiedFileMayBeSavedOver) {
  const std::string path =
      folder.write("held.dcf", dcf_file(stage(nest(2, label("title", "old")))));
  const Document held = value_of(open_document(path, Hold::Copied));
  folder.write("held.dcf", "");
  EXPECT_EQ(node_named(*value_of(held.view("#stage")), "title").text->content.value, "old");
}

TEST_F(Dcf, RefusesTooDeepATree) {
  std::string content;
  for (int depth = 0; depth < kMaxDepth; ++depth) content = nest(2, container("", "", content));
  EXPECT_TRUE(
      fails_with(value_of(try_open(dcf_file(stage(content)))).view("#stage"), "nested over"));
}

}  // namespace
}  // namespace steadylight::design
