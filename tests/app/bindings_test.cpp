#include <gmock/gmock.h>

#include "app/rig.h"
#include "assets/image/png_writer.h"
#include "steadylight/app/app.h"

// Most tests compare the pixels of a binding with those of a constant that should look the same.
namespace steadylight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string bind_node(std::string_view node, std::string_view keys) {
  return fmt::format("[[bind]]\nnode = '{}'\n{}\n", node, keys);
}

Pixmap gauge_with(const std::string& toml) {
  return AppRig(gauge_design() + toml).picture();
}

Pixmap gauge_saying(std::string_view text) {
  return gauge_with(bind_node("#peak", fmt::format("text = '{}'", text)));
}

TEST(Placeholders, UnboundOnesLookLikeNoData) {
  const Pixmap unbound = gauge_with("");
  EXPECT_TRUE(unbound ==
              gauge_with("hidden = ['telltale/too-fast']\n" + bind_node("#speed", "text = '--'")));
  EXPECT_TRUE(unbound == gauge_with(bind_node("#speed", "signal = 'A'\ntext = '{:.0f}'")));
  EXPECT_TRUE(unbound == gauge_with(bind_node("#speed", "visible = true")));
  EXPECT_FALSE(unbound == gauge_with("static = ['#speed']\n"));
  EXPECT_TRUE(gauge_with("static = ['#speed']\n") ==
              gauge_with(bind_node("#speed", "text = '88'")));
}

TEST(Placeholders, MetersAndVariantsWithoutDataAreNotDrawn) {
  const Pixmap unbound = AppRig(cluster_design()).picture();
  EXPECT_TRUE(unbound == AppRig(cluster_design() + bind_node("#gear", "visible = true")).picture());
  EXPECT_TRUE(
      unbound ==
      AppRig(cluster_design() + "hidden = ['#speed-needle', '#rpm-arc', '#gear']").picture());
  AppRig rig(cluster_design() + bind_node("#speed-needle", "signal = 'A'\nmeter = { max = 240 }") +
             bind_node("#gear", "signal = 'B'\nvariant = { map = { 0 = 'N', '1..6' = 'D' } }"));
  EXPECT_TRUE(rig.picture() == unbound);
  EXPECT_FALSE(rig.set("A", 50).picture() == unbound);
  EXPECT_TRUE(rig.set("A", {}).set("B", 7).picture() == unbound);
  EXPECT_TRUE(rig.set("B", 4).picture() ==
              AppRig(cluster_design() + bind_node("#gear", "variant = 'D'")).picture());
}

TEST(Placeholders, MarkedShapesWithoutMeterDataAreDarkUntilBound) {
  const Pixmap unbound = gauge_with("");
  EXPECT_TRUE(unbound == gauge_with("hidden = ['#needle', '#arc']"));
  EXPECT_FALSE(unbound == gauge_with("static = ['#needle']"));
  EXPECT_TRUE(gauge_with(bind_node("#arc", "visible = true")) == gauge_with("static = ['#arc']"));
}

TEST(Placeholders, AnAppCanListMore) {
  EXPECT_TRUE(gauge_with("placeholders = ['track']") == gauge_with("hidden = ['track']"));
  EXPECT_TRUE(gauge_with("placeholders = ['track']\n" + bind_node("track", "visible = true")) ==
              gauge_with(""));
}

TEST(Placeholders, ANoDataVariantStandsIn) {
  AppRig rig(cluster_design() +
             bind_node("#gear", "signal = 'A'\nvariant = { map = { 1 = 'D' }, no_data = 'N' }"));
  EXPECT_TRUE(rig.picture() ==
              AppRig(cluster_design() + bind_node("#gear", "variant = 'N'")).picture());
}

TEST(Texts, FormatRoundAndConvert) {
  const std::vector<std::tuple<std::string, double, std::string>> cases{
      {"text = '{:.1f} km'", 12.34, "12.3 km"},
      {"text = '{:.0f}'", -0.3, "0"},
      {"text = '{0:.0f}'", 75, "75"},
      {"text = '{:03d}'", 6.7, "007"},
      {"text = '{:.0f} {unit}'\nunit = 'mph'", 100, "62 mph"},
      {"text = '{}'\nround = 5", 63, "65"},
      {"text = '{}'\nround = { step = 5, mode = 'down' }", 64.9, "60"},
      {"text = '{{{}}} {B}'", 1, "{{1}} --"},
      {"text = { map = { '..0' = 'still' }, otherwise = 'moving' }", 3, "moving"}};
  for (const auto& [keys, value, expected] : cases) {
    AppRig rig(gauge_design() + bind_node("#peak", "signal = 'Vehicle.Speed'\n" + keys));
    EXPECT_TRUE(rig.set("Vehicle.Speed", value).picture() == gauge_saying(expected)) << keys;
  }
}

TEST(Texts, LanguageSwitchesWhileItRuns) {
  AppRig rig(gauge_design() + bind_node("#peak", "signal = 'A'\ntext = '{@left}'") + R"(
    [values]
    Tongue = { options = ["en", "de"] }
    [language]
    by = "Tongue"
    [strings]
    en = { left = "{:.1f} left" }
    de = { left = "noch {:.1f}", decimal_point = "," }
    [[on]]
    key = "Return"
    next = "Tongue")");
  EXPECT_TRUE(rig.set("A", 2.5).picture() == gauge_saying("2.5 left"));
  EXPECT_TRUE(rig.press("enter").picture() == gauge_saying("noch 2,5"));
  EXPECT_TRUE(rig.press("enter").picture() == gauge_saying("2.5 left"));
}

TEST(Meters, FollowAScaleAndStopAtItsEnds) {
  AppRig bent(
      gauge_design() +
      bind_node("#arc",
                "signal = 'A'\nmeter = { scale = [[0, 0], [10, 80], [110, 100]], arc = true }"));
  AppRig straight(gauge_design() + bind_node("#arc", "signal = 'A'\nmeter = { arc = true }"));
  for (const auto& [value, percent] : {std::pair(5, 40), {60, 90}, {500, 100}, {-5, 0}}) {
    EXPECT_TRUE(bent.set("A", value).picture() == straight.set("A", percent).picture()) << value;
  }
}

TEST(Meters, SmoothingSettlesAndNeverDelaysNoData) {
  AppRig smooth(gauge_design() +
                bind_node("#arc", "signal = 'A'\nmeter = { arc = true, smooth_ms = 100 }"));
  AppRig direct(gauge_design() + bind_node("#arc", "signal = 'A'\nmeter = { arc = true }"));
  EXPECT_TRUE(smooth.set("A", 10).picture() == direct.set("A", 10).picture());
  EXPECT_FALSE(smooth.wait(5).set("A", 90).picture() == direct.set("A", 90).picture());
  EXPECT_EQ(smooth->policy(), app::UpdatePolicy::now());
  EXPECT_TRUE(smooth.wait(2).picture() == direct.picture());
  EXPECT_EQ(smooth->policy(), app::UpdatePolicy::idle());
  EXPECT_TRUE(smooth.set("A", {}).picture() == direct.set("A", {}).picture());
}

TEST(Styles, ColorsImagesAndNumbersReachThePixels) {
  const ScratchFolder images;
  Pixmap blue(1, 1);
  blue.at(0, 0) = 0xff0000ff;
  must(assets::write_png(images.path("blue.png"), blue.view()));
  const auto lamp = [&](std::string_view keys, std::optional<double> value) {
    AppRig rig(
        gauge_design() + fmt::format("images = '{}'\n", images.path()) +
        bind_node("telltale/too-fast", fmt::format("visible = true\nsignal = 'A'\n{}", keys)));
    return rig.set("A", value).picture().at(200, 298);
  };
  const std::uint32_t background = gauge_with("").at(200, 298);
  EXPECT_EQ(lamp("color = { map = { '100..' = '#00ff00' } }", 120), 0xff00ff00);
  EXPECT_EQ(lamp("color = { map = { '100..' = '#00ff00' } }", 20), lamp("", 0));
  EXPECT_EQ(lamp("image = { map = { 1 = 'blue' } }", 1), 0xff0000ff);
  EXPECT_EQ(lamp("image = { map = { 1 = 'blue' } }", 2), background);
  EXPECT_EQ(lamp("move_x = 'A'", 40), background);
  EXPECT_EQ(lamp("move_x = 'A'", {}), background);
  EXPECT_EQ(lamp("scale = 'A'", 0.25), lamp("", 0));
}

TEST(Themes, AModeFollowsASignal) {
  AppRig rig(cluster_design() +
             "[modes]\ntheme = { by = 'A > 50', map = { true = 'Day', false = 'Night' } }");
  const Pixmap day = AppRig(cluster_design() + "[modes]\ntheme = 'Day'").picture();
  EXPECT_FALSE(rig.set("A", 0).picture() == day);
  EXPECT_TRUE(rig.set("A", 80).picture() == day);
  EXPECT_TRUE(rig.set("A", {}).picture() == day);
}

TEST(Themes, AVariableFollowsASignal) {
  const std::string panel = cluster_design() + bind_node("#speed", "text = '88'");
  const auto inked = [&](std::string_view color) {
    return AppRig(fmt::format("{}[variables]\nink = '{}'", panel, color)).picture();
  };
  AppRig rig(panel + "[variables]\nink = { by = 'A', map = { 1 = '#ff0000', 2 = '#00ff00' } }");
  const auto shows = [&](std::uint32_t color) {
    const Pixmap picture = rig.picture();
    for (int x = 250; x < 450; ++x) {
      if (picture.at(x, 370) == color) return true;
    }
    return false;
  };
  EXPECT_TRUE(rig.picture() == AppRig(panel).picture());
  rig.set("A", 1);
  EXPECT_TRUE(shows(0xffff0000));
  EXPECT_TRUE(rig.set("A", 2).picture() == inked("#00ff00"));
  EXPECT_FALSE(shows(0xffff0000));
  EXPECT_TRUE(rig.set("A", {}).picture() == inked("#00ff00"));
  EXPECT_THAT(start_error(panel + "[variables]\ninc = '#ff0000'"), HasSubstr("nearest is 'ink'"));
}

TEST(Replacements, TheFirstThatHoldsIsDrawn) {
  const auto status = [](std::string_view entries) {
    return cluster_design() + bind_node("#road-status", fmt::format("replace = [{}]", entries));
  };
  const Pixmap nothing = AppRig(cluster_design()).picture();
  const Pixmap ice = AppRig(status("{ component = '#symbol-ice' }")).picture();
  const Pixmap lane = AppRig(status("{ component = '#symbol-lane' }")).picture();
  ASSERT_FALSE(ice == nothing || lane == nothing || ice == lane);
  AppRig rig(status(
      "{ component = '#symbol-ice', when = 'A' }, { component = '#symbol-lane', when = 'B' }"));
  EXPECT_TRUE(rig.picture() == nothing);
  EXPECT_TRUE(rig.set("B", 1).picture() == lane);
  EXPECT_TRUE(rig.set("A", 1).picture() == ice);
  EXPECT_TRUE(rig.set("A", {}).picture() == lane);
  EXPECT_TRUE(rig.set("B", 0).picture() == nothing);
}

std::string menu_of(std::string_view items, std::string_view keys = "") {
  return cluster_design() +
         bind_node("#menu-list",
                   fmt::format("template = '#menu-row'\n{}\nlist = [{}]", keys, items));
}

std::string row(std::string_view title, std::string_view keys = "") {
  return fmt::format("{{ {}bind = {{ node = '#row-title', text = '{}' }} }},", keys, title);
}

TEST(Lists, ItemsComeGoSortAndScroll) {
  AppRig rig(menu_of(row("one", "order = 'A', ") + row("two", "when = 'B', ") + row("{A}")));
  EXPECT_TRUE(rig.set("A", -1).picture() == AppRig(menu_of(row("one") + row("-1"))).picture());
  EXPECT_TRUE(rig.set("A", 3).set("B", 1).picture() ==
              AppRig(menu_of(row("two") + row("3") + row("one"))).picture());
  const std::string tail = row("b") + row("c") + row("d") + row("e");
  EXPECT_TRUE(AppRig(menu_of(row("a") + tail, "scroll = 'A'")).set("A", 58).picture() ==
              AppRig(menu_of(tail)).picture());
}

struct ListModel {
  app::List rows;
  app::Variant gear;
  double unbindable = 0;
};
using ListApp = app::App<int, ListModel>;

template <auto field>
concept Bindable = requires(ListApp& made) { made.bind(field, "#node"); };
static_assert(Bindable<&ListModel::rows> && !Bindable<&ListModel::unbindable>);

class ListPresenter : public app::Presenter<int, ListModel> {
  app::UpdatePolicy present(const int&, const app::Cluster& cluster, ListModel& model) override {
    const Instant later(std::chrono::seconds(1));
    scene::Component item{.name = "#menu-row"};
    item.customizations.nodes[{"#row-title"}].text = cluster.now() < later ? "early" : "late";
    model.rows.items = {item};
    model.gear.value = "R";
    return cluster.now() < later ? app::UpdatePolicy::at(later) : app::UpdatePolicy::idle();
  }
};

TEST(CppModels, LookLikeTomlAndFollowTheirPolicy) {
  ListApp made("");
  made.set_presenter(std::make_unique<ListPresenter>());
  made.bind(&ListModel::rows, "#menu-list");
  made.bind(&ListModel::gear, {"#cluster", "#gear"});
  AppRig rig(cluster_design(), made.definition());
  const std::string gear = bind_node("#gear", "variant = 'R'");
  EXPECT_TRUE(rig.wait(0.9).picture() == AppRig(menu_of(row("early")) + gear).picture());
  EXPECT_TRUE(rig.wait(0.1).picture() == AppRig(menu_of(row("late")) + gear).picture());

  made.bind(&ListModel::gear, "#geer");
  EXPECT_THAT(start_error(cluster_design(), made.definition()),
              AllOf(HasSubstr("bindings_test.cpp:"), HasSubstr("the nearest is '#gear'")));
}

TEST(Mistakes, EachNamesItsLineAndCause) {
  const std::vector<std::array<std::string, 2>> cases{
      {"colour = 1", "app.toml:6: unknown key 'colour'"},
      {bind_node("#speed", "text = 'x'\nsignl = 'A'"),
       "app.toml:9: unknown key 'signl'; the nearest is 'signal'"},
      {"[signals.Vehicle.Gear]", "needs quotes, as in \"Vehicle.Gear\""},
      {bind_node("#sped", "text = 'x'"),
       "app.toml:7: '#cluster' has no node '#sped'; the nearest is '#speed'"},
      {bind_node("#row-title", "text = 'x'"), "matches 4 nodes; add all = true"},
      {bind_node("#speed", "signal = 'Vehicle.Sped'\ntext = '{}'"), "'Vehicle.Speed'"},
      {bind_node("#speed", "signal = 'Vehicle.Speed'\nunit = 'kg'\ntext = '{}'"), "kg"},
      {bind_node("#speed", "signal = 'A'\ntext = '{:.0q}'"), "no format for a number"},
      {bind_node("#speed", "text = '{'"), "braces"},
      {bind_node("#speed", "signal = 'A'\ntext = '%d'"), "does not show its signal"},
      {bind_node("#speed", "signal = 'A'\ntext = '{1}'"), "names no signal"},
      {"[[alert]]\nframe = '#alert-ice'\nwhen = 'A'\nposition = [5000, 0]", "within the root"},
      {bind_node("#speed", "text = '{}'"), "needs a 'signal'"},
      {bind_node("#speed", "text = true"), "'text' must be text in quotes"},
      {bind_node("#speed", "text = 'a'") + bind_node("#speed", "text = 'b'"), "bound already"},
      {bind_node("#gear", "text = 'x'"), "is no text node"},
      {bind_node("#gear", "variant = 'X'"), "there is no 'X' to pick"},
      {bind_node("#gear", "signal = 'A'\nvariant = {}"), "add a 'map'"},
      {bind_node("#speed", "signal = 'A'\nmeter = {}"), "has no meter data"},
      {bind_node("#speed-arc", "signal = 'A'\nmeter = { min = 5, max = 5 }"),
       "differs from its 'max'"},
      {"hidden = ['#nowhere']", "no node '#nowhere'"},
      {"[modes]\ntheme = 'Dai'", "the nearest is 'Day'"},
      {"[[on]]\nkey = 'entr'", "the nearest is 'enter'"},
      {"[[on]]\nkey = 'a'\nnext = 'A'", "[values] has no 'A'"},
      {"x = [", "app.toml:"}};
  for (const auto& [toml, message] : cases) {
    EXPECT_THAT(start_error(cluster_design() + toml), HasSubstr(message)) << toml;
  }
}

TEST(Mistakes, AllComeInOneMessage) {
  EXPECT_THAT(
      start_error(gauge_design() + bind_node("#a", "text = 'x'") + bind_node("#b", "text = 'x'")),
      AllOf(HasSubstr("2 problems"), HasSubstr("'#a'"), HasSubstr("'#b'")));
}

TEST(SavedFiles, ABomAndCrlfChangeNothing) {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : gauge_design() + bind_node("#peak", "\ttext  =  'x'  \n")) {
    saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  }
  EXPECT_TRUE(AppRig(saved).picture() == gauge_saying("x"));
  EXPECT_THAT(start_error("\xff\xfe[" + std::string(1, '\0')), HasSubstr("UTF-16"));
}

}  // namespace
}  // namespace steadylight::test
