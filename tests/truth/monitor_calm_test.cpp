#include <filesystem>
#include <random>

#include "app/tools/covered_lamps.h"
#include "design/document.h"
#include "design/node.h"
#include "scene/catalog.h"
#include "signals/plan.h"
#include "truth/rig.h"

// Good clusters, on which the monitor must stay silent.
namespace steadylight::test {
namespace {

constexpr PixelRect kLampBox{20, 20, 60, 60};

/// From the environment, for a run longer than CI's.
int count_from(const char* variable, int usual) {
  const char* text = std::getenv(variable);
  return text ? std::stoi(text) : usual;
}

/// Sets A, B and C to 0, 1, 2 or no data, at uneven times.
std::string stir(WatchedApp& app, unsigned seed, int changes = 60) {
  std::mt19937 random(seed);
  for (int change = 0; change < changes; ++change) {
    const unsigned value = random() % 8;
    app.set(std::array{"A", "B", "C"}[random() % 3],
            value == 7 ? std::nullopt : std::optional<double>(value % 3));
    if (random() % 30 == 0) app.restart_monitor();
    if (random() % 30 == 0) app.restart_renderer();
    const std::string alarm = app.run(std::array{0.0, 0.05, 0.2, 0.6}[random() % 4]);
    if (!alarm.empty()) return alarm;
  }
  return "";
}

TEST(NoFalseAlarm, OnTheExamplesDrive) {
  WatchedApp app(source_path("examples/cluster/app.toml"), {.size = {960, 360}, .replay = true});
  std::mt19937 random(1);
  for (int second = count_from("DRIVE_SECONDS", 70); second > 0; --second) {
    for (const char* setting :
         {"Settings.Theme", "Settings.Language", "Settings.Units", "Menu.Row"}) {
      if (random() % 8 == 0) app.set(setting, random() % 2);
    }
    if (random() % 30 == 0) app.restart_monitor();
    ASSERT_EQ(app.run(1), "") << "at " << to_seconds(app.now().time_since_epoch());
    ASSERT_EQ(app.watched_lamps(), 18);
  }
}

TEST(NoFalseAlarm, WhenPagesMoveHideAndCrossFadeLamps) {
  const std::string page = figma_fill(0xe0e8f0);
  const FigmaPages pages({{figma_ring("lamp", kLampBox, 0xff3030)},
                          {figma_layer("RECTANGLE", "sheet", {0, 0, 240, 120}, page),
                           figma_ring("lamp", {150, 50, 220, 110}, 0xc08000)},
                          {figma_layer("RECTANGLE", "map", {0, 0, 240, 120}, page)}});
  const SmallApp files({pages.instance},
                       warning_when("lamp", "A", "blink_when = 'C'") +
                           "[[bind]]\nnode = '#page'\nsignal = 'B'\nvariant = {}",
                       &pages);
  WatchedApp app(files.path());
  EXPECT_EQ(stir(app, 1, 300), "");
}

TEST(NoFalseAlarm, WhenOtherBindingsMoveFadeOrHideALamp) {
  const std::string lamp = figma_ring("lamp", kLampBox, 0xff3030);
  for (const char* node : {"lamp", "group"}) {
    for (const char* binding :
         {"visible = 'B'", "opacity = 'B / 2'", "move_x = 'B * 150'", "rotate = 'B * 17'",
          "scale = 'B * 0.7'", "blur = 'B * 4'",
          "color = { by = 'B', map = { 0 = '#101820', 1 = '#00ff00' } }",
          "signal = 'B'\nmeter = { max = 2, marker = true, smooth_ms = 200 }"}) {
      const SmallApp files(
          {figma_layer("FRAME", "group", {0, 0, 100, 100}, R"(,"clipsContent":true)", {lamp})},
          warning_when("lamp", "A") + fmt::format("[[bind]]\nnode = '{}'\n{}", node, binding));
      WatchedApp app(files.path());
      EXPECT_EQ(stir(app, 2), "") << node << ": " << binding;
    }
  }
}

TEST(NoFalseAlarm, WhenLampsShareAPlace) {
  const SmallApp files(
      {figma_ring("amber", kLampBox, 0xffb020), figma_ring("red", kLampBox, 0xff3030),
       figma_ring("twin", kLampBox, 0xff3030)},
      warning_when("amber", "A") + warning_when("red", "B") + warning_when("twin", "C"));
  WatchedApp app(files.path());
  EXPECT_EQ(stir(app, 3, 200), "");
}

TEST(NoFalseAlarm, WhenAPlainLampLiesOnAFrameOfItsSizeAndColour) {
  const std::string lamp = figma_layer("RECTANGLE", "lamp", {0, 0, 40, 40}, figma_fill(0xffffff));
  const SmallApp files({figma_layer("FRAME", "frame", kLampBox, figma_fill(0xffffff), {lamp})},
                       warning_when("lamp", "A"));
  WatchedApp app(files.path());
  EXPECT_EQ(stir(app, 6), "");
}

TEST(NoFalseAlarm, UnderANeedleAGlossAndADimmer) {
  const SmallApp files(
      {figma_ring("lamp", kLampBox, 0x3d8bff),
       figma_layer("RECTANGLE", "needle", {38, 0, 43, 120}, figma_fill(0xffffff)),
       figma_layer("RECTANGLE", "gloss", {0, 0, 240, 45}, figma_fill(0xffffff, 0.15)),
       figma_layer("RECTANGLE", "dimmer", {0, 0, 240, 120}, figma_fill(0))},
      warning_when("lamp", "A") +
          "[[bind]]\nnode = 'dimmer'\nopacity = 'B * 0.35'\n"
          "[[bind]]\nnode = 'needle'\nmove_x = 'C * 8'");
  WatchedApp app(files.path());
  EXPECT_EQ(stir(app, 4, 200), "");
}

TEST(NoFalseAlarm, WhenRulesRememberAndProcessesRestart) {
  for (const char* rule :
       {"hysteresis(A, 2, 0)", "latch(A == 2, B == 2)", "delay(A, 300, 150)", "blink(A, 400)"}) {
    const SmallApp files(
        {figma_ring("lamp", kLampBox, 0xff3030)},
        warning_when("lamp", rule) + "[telltales]\nignition = 'C'\nbulb_check_ms = 300");
    WatchedApp app(files.path());
    EXPECT_EQ(stir(app, 5, 200), "") << rule;
  }
}

TEST(NoFalseAlarm, AfterAPulseThatOnlyTheMonitorSaw) {
  const SmallApp files({figma_ring("lamp", kLampBox, 0xff3030)},
                       warning_when("lamp", "latch(A, B)"));
  WatchedApp app(files.path());
  app.set("A", 0);
  app.set("B", 0);
  for (int pulse = 0; pulse < 3; ++pulse) {
    ASSERT_EQ(app.run(1), "");
    app.set("A", 1);
    app.wake_monitor();
    app.set("A", 0);
  }
}

TEST(NoFalseAlarm, WithASlowRenderer) {
  const SmallApp files({figma_ring("lamp", kLampBox, 0xff3030)},
                       warning_when("lamp", "A", "blink_ms = 700"));
  WatchedApp app(files.path(), {.rotation = present::Rotation::Half});
  app.refreshes_per_frame = 6;
  app.set("A", 1);
  EXPECT_EQ(app.run(20), "");
}

TEST(Restart, KeepsALatchedWarningLitAndRepeatsNoBulbCheck) {
  const SmallApp files({figma_ring("lamp", kLampBox, 0xff3030)},
                       warning_when("lamp", "latch(A, B)") + "[telltales]\nbulb_check_ms = 500");
  WatchedApp app(files.path());
  const auto is_lit_after_restart = [&] {
    app.restart_renderer();
    EXPECT_EQ(app.run(0.1), "");
    return app.picture().at(22, 40) == 0xffff3030;
  };
  app.set("A", 0);
  app.set("B", 0);
  app.run(0.1);
  EXPECT_TRUE(is_lit_after_restart());
  app.run(1);
  EXPECT_FALSE(is_lit_after_restart());
  app.set("A", 1);
  app.run(0.1);
  app.set("A", 0);
  EXPECT_TRUE(is_lit_after_restart());
}

/// A lamp of a random kind and look, in a random frame, over a background that changes.
SmallApp random_lamp_app(std::mt19937& random) {
  const auto any = [&](std::initializer_list<std::string> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto colour = [&] {
    return std::array<std::uint32_t, 6>{
        0xff3030, 0xffb020, 0xffffff, 0x101820, 0x808080, 0x20d060}[random() % 6];
  };
  const auto effects = [&] {
    return any({"", "", R"(,"opacity":0.5)", R"(,"opacity":0.9)"}) +
           any({"", "", "",
                R"(,"blendMode":")" +
                    any({"SCREEN", "MULTIPLY", "OVERLAY", "DIFFERENCE", "COLOR_DODGE"}) + '"'}) +
           any({"", "", R"(,"effects":[{"type":"LAYER_BLUR","radius":5,"visible":true}])",
                R"(,"effects":[{"type":"DROP_SHADOW","radius":9,"visible":true,"offset":{"x":0,"y":2},"color":{"r":1,"g":0.2,"b":0.2,"a":0.8}}])"});
  };
  const int side = 8 + static_cast<int>(random() % 50);
  const PixelRect box{10, 10, 10 + side, 10 + side};
  const std::string look = effects();
  const std::string paint = figma_fill(colour());
  const std::string lamp = any(
      {figma_ring("lamp", box, colour(), look), figma_layer("RECTANGLE", "lamp", box, paint + look),
       figma_layer("FRAME", "lamp", box, paint + look,
                   {figma_ring("symbol", {1, 1, side - 1, side - 1}, colour())}),
       figma_layer(
           "TEXT", "lamp", box,
           paint + look + R"(,"characters":"ABS","style":{"fontFamily":"Inter","fontSize":15})")});
  const std::string mask =
      figma_layer("ELLIPSE", "mask", {0, 0, 60, 60}, figma_fill(0, 0.8) + R"(,"isMask":true)");
  const std::string frame_look = effects() + any({"", R"(,"clipsContent":true)"});
  return SmallApp(
      {figma_layer("RECTANGLE", "ground", {0, 0, 120, 120}, figma_fill(0)),
       figma_layer("FRAME", "group", {5, 5, 55, 65},
                   frame_look + any({"", figma_fill(colour(), 0.6)}),
                   random() % 4 == 0 ? std::vector{mask, lamp} : std::vector{lamp})},
      warning_when("lamp", "A") + fmt::format("[[bind]]\nnode = 'ground'\ncolor = {{ by = 'B', map "
                                              "= {{ 0 = '#{:06x}', 1 = '#{:06x}' }} }}\n"
                                              "[[bind]]\nnode = 'group'\n{}",
                                              colour(), colour(),
                                              any({"rotate = 'C * 11'", "move_y = 'C * 7.3'",
                                                   "scale = '1 + C / 3'", "move_x = '0'"})));
}

TEST(NoFalseAlarm, OnRandomDesigns) {
  int watched = 0;
  const int designs = count_from("RANDOM_DESIGNS", 80);
  for (int seed = 0; seed < designs; ++seed) {
    std::mt19937 random(seed);
    const SmallApp files = random_lamp_app(random);
    WatchedApp app(files.path(),
                   {.size = seed % 3 == 0 ? std::array{331, 170} : std::array{0, 0},
                    .layout = seed % 4 == 0 ? PixelLayout::Rgb565 : PixelLayout::Argb8888});
    EXPECT_EQ(stir(app, seed, 40), "") << "seed " << seed;
    app.set("C", 0);
    app.run(0.1);
    watched += app.watched_lamps();
  }
  EXPECT_GT(watched, designs / 2);
}

/// Makes telltales of three of the frame's nodes, picked by `seed`.
std::string app_with_lamps(const std::string& design, const std::string& root,
                           const scene::Catalog& catalog, unsigned seed) {
  std::string toml =
      fmt::format("[design]\nfile = {}\nroot = {}\nfonts = {}\nfallback_font = 'Roboto'\n",
                  app::toml_string(design), app::toml_string(root),
                  app::toml_string(*shared_path("designs/fonts")));
  std::mt19937 random(seed);
  for (const char* signal : {"A", "B", "C"}) {
    const auto& entry = catalog.entries()[1 + random() % (catalog.entries().size() - 1)];
    toml += warning_when(entry.id, signal, "all = true") + fmt::format("[signals.{}]\n", signal);
  }
  return toml;
}

TEST(NoFalseAlarm, OnOtherPeoplesDesignsThatPassCheck) {
  const auto folder = shared_path("designs/dcf");
  if (!folder) GTEST_SKIP() << "no shared designs";
  const ScratchFolder scratch;
  int watched = 0;
  for (const auto& file : std::filesystem::directory_iterator(*folder)) {
    const auto resources = scene::Resources::open({.design = file.path()});
    if (!resources) continue;
    std::optional<scene::Catalog> largest;
    for (const design::View& view : resources->document->contents().views) {
      const auto catalog = scene::Catalog::of(*resources, view.id);
      if (catalog && catalog->entries().size() > (largest ? largest->entries().size() : 3))
        largest = *catalog;
    }
    for (int seed = count_from("LAMP_PICKS", 1); largest && seed > 0; --seed) {
      const std::string path = scratch.write(
          "app.toml", app_with_lamps(file.path(), largest->entries().front().id, *largest, seed));
      const app::AppSpec spec = must(app::read_app(path));
      const auto plan = must(signals::SignalPlan::load(spec.signals));
      if (!app::find_covered_lamps(spec, {}, plan.catalogue())) continue;
      WatchedApp app(path, {.size = {640, 480}});
      EXPECT_EQ(stir(app, seed, 20), "") << file.path() << ", seed " << seed;
      watched += app.watched_lamps();
    }
  }
  EXPECT_GT(watched, 30);
}

}  // namespace
}  // namespace steadylight::test
